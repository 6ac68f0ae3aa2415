<script lang="ts" module>
  import type { Action, Decision, Permit, RequestDetail } from '../../types';

  /** The message that names an action. */
  export function wordsFor(action: Action, { costs_tag }: Permit): string {
    return action === 'abandon' && !costs_tag ? 'abandon-request' : `action-${action}`;
  }
</script>

<script lang="ts">
  import { onMount, untrack } from 'svelte';

  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';

  interface Props {
    action: Action;
    permit: Permit;
    request: RequestDetail;
    onsubmit: (decision: Decision, note: string) => Promise<void>;
    onclose: () => void;
  }

  /** Well within the station's own pause. */
  const PAUSE_EVERY_MS = 240_000;

  const { action, permit, request, onsubmit, onclose }: Props = $props();
  const isUndo = $derived(action === 'withdraw' && request.waits_for === 'undo');
  const title = $derived(t(isUndo ? 'undo' : wordsFor(action, permit)));
  /** Once the truck may have left, the person must say. */
  let glued = $state(untrack(() => (permit.asks_glued && !isUndo ? undefined : false)));
  let text = $state('');
  let note = $state('');

  // The time to undo stands still while the person thinks.
  onMount(() => {
    if (!isUndo || request.station) return;
    const { id } = request;
    let paused = call('PauseUndo', { id });
    const renewal = setInterval(() => (paused = call('PauseUndo', { id })), PAUSE_EVERY_MS);
    return () => {
      clearInterval(renewal);
      // After a sign-out, the pause runs out by itself.
      void paused.then(() => call('ResumeUndo', { id })).catch(() => undefined);
    };
  });

  function decision(): Decision {
    if (action === 'withdraw') return { action, glued: glued === true };
    if (action === 'enter_token') return { action, token: text };
    if (action === 'enter_identifier') return { action, identifier: text };
    return { action } as Decision;
  }
</script>

<Dialog
  {title}
  action={title}
  danger={permit.costs_tag || glued}
  ready={glued !== undefined}
  onsubmit={() => onsubmit(decision(), note)}
  {onclose}
>
  <p>{hint(wordsFor(action, permit))}</p>
  {#if action === 'withdraw'}
    {#if request.corrects !== null}<p>{t('back-to-refusal')}</p>{/if}
    {#if permit.needs_reason}
      <Note tone="warn" text={t('old-tag-lost')} />
    {:else if request.partner && !(request.operation === 'cancel' && request.corrects !== null && action === 'withdraw')}
      <p>{t('partner')}: {t(`partner-${request.operation}`).toLowerCase()}.</p>
    {/if}
  {/if}
  {#if permit.asks_glued}
    <div class="stack" role="radiogroup" aria-labelledby="was-glued">
      <b id="was-glued">{t('was-glued')}</b>
      <label class="check"><input type="radio" name="glued" value={false} bind:group={glued} />{t('not-glued')}</label>
      <label class="check">
        <input type="radio" name="glued" value={true} bind:group={glued} />{t('already-glued')}
      </label>
    </div>
  {:else if action === 'enter_token' || action === 'enter_identifier'}
    <label class="field">
      {t(action === 'enter_token' ? 'token' : 'identifier')}<input class="mono" bind:value={text} />
    </label>
  {/if}
  {#if permit.needs_reason || glued}
    <label class="field">{t('reason')}<input bind:value={note} /></label>
  {/if}
</Dialog>
