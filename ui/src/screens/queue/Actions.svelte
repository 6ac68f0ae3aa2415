<script lang="ts">
  import { decideRemote, go, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { Action, Decision, RequestDetail } from '../../types';
  import { job } from '../install/form.svelte';

  const { request }: { request: RequestDetail } = $props();
  const task = new Task();
  /** A decision that needs more from the person. `seen` is the request as it stood when they began. */
  let asking = $state<{
    action: Exclude<Action, 'correct'>;
    seen: string;
    text: string;
    glued: boolean;
    note: string;
  }>();

  async function decide(decision: Decision, seen: string, note: string | null = null): Promise<void> {
    if (request.station) return decideRemote([{ ...request, since: seen }], decision, note);
    const { id } = await call('Decide', { id: request.id, seen, decision, note });
    if (decision.action === 'resubmit') place.request = id;
  }

  function begin(action: Action): void {
    if (action === 'correct') {
      job.park();
      job.start(
        { ...request.form },
        { tag: { source: { from: 'refusal', request: request.id }, tid: request.subject, refusal: request.reason } },
      );
      go('install');
    } else if (
      action === 'send_now' ||
      action === 'retry' ||
      action === 'resubmit' ||
      action === 'approve' ||
      action === 'acknowledge'
    ) {
      void task.run(() => decide({ action }, request.since));
    } else {
      asking = { action, seen: request.since, text: '', glued: false, note: '' };
    }
  }

  function finish({ action, seen, text, glued, note }: NonNullable<typeof asking>): Promise<void> {
    if (action === 'withdraw') return decide({ action, glued }, seen, note);
    if (action === 'enter_token') return decide({ action, token: text }, seen, note);
    if (action === 'enter_identifier') return decide({ action, identifier: text }, seen, note);
    return decide({ action }, seen, note);
  }

  const costsTag = (action: Action): boolean => action === 'abandon' || action === 'scrap';
  const label = (action: Action): string =>
    t(action === 'withdraw' && request.waits_for === 'undo' ? 'undo' : `action-${action}`);
</script>

{#each request.actions as action (action)}
  <button
    class={{ primary: action === 'approve' || action === 'correct', danger: costsTag(action) }}
    onclick={() => begin(action)}
  >
    {label(action)}
  </button>
{/each}
{#if task.problem}<Note problem={task.problem} />{/if}

{#if asking}
  {const question = $derived(asking)}
  {const { action } = $derived(question)}
  <Dialog
    title={label(action)}
    action={label(action)}
    danger={costsTag(action) || asking.glued}
    onsubmit={() => finish(question)}
    onclose={() => (asking = undefined)}
  >
    <p>{hint(`action-${action}`)}</p>
    {#if action === 'withdraw' && request.operation === 'bind'}
      <label class="check"><input type="checkbox" bind:checked={asking.glued} />{t('already-glued')}</label>
    {:else if action === 'enter_token' || action === 'enter_identifier'}
      <label class="field">
        {t(action === 'enter_token' ? 'token' : 'identifier')}<input class="mono" bind:value={asking.text} />
      </label>
    {/if}
    {#if action !== 'withdraw' || asking.glued}
      <label class="field">{t('reason')}<input bind:value={asking.note} /></label>
    {/if}
  </Dialog>
{/if}
