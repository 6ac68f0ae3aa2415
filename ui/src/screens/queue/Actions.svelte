<script lang="ts">
  import { decideRemote, go, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import type { Action, Decision, Permit, RequestDetail } from '../../types';
  import { job } from '../install/form.svelte';
  import Question, { wordsFor } from './Question.svelte';

  let { request, isAsking = $bindable(false) }: { request: RequestDetail; isAsking?: boolean } = $props();
  const task = new Task();
  /** A decision that needs more from the person, with the request as it stood when they began. */
  let asking = $state.raw<{ action: Action; permit: Permit; request: RequestDetail }>();

  async function decide(decision: Decision, { since }: RequestDetail, note: string | null = null): Promise<void> {
    if (request.station) return decideRemote([{ ...request, since }], decision, note);
    const { id } = await call('Decide', { id: request.id, seen: since, decision, note });
    if (decision.action === 'resubmit') place.request = id;
  }

  function begin(action: Action, permit: Permit): void {
    if (action === 'correct') {
      job.begin({ is: 'correction', request: request.id }, request.form);
      go('install');
    } else if (permit.needs_reason || action === 'withdraw') {
      asking = { action, permit, request };
      isAsking = true;
    } else {
      void task.run(() => decide({ action } as Decision, request));
    }
  }
</script>

{#each request.actions as action (action)}
  {const permit = $derived(request.permits[action])}
  {#if permit}
    <button
      class={{ primary: action === 'approve' || action === 'correct', danger: permit.costs_tag }}
      onclick={() => begin(action, permit)}
    >
      {t(action === 'withdraw' && request.waits_for === 'undo' ? 'undo' : wordsFor(action, permit))}
    </button>
  {/if}
{/each}
{#if task.problem}<Note problem={task.problem} />{/if}

{#if asking}
  {const seen = $derived(asking.request)}
  <Question
    {...asking}
    onsubmit={(decision, note) => decide(decision, seen, note)}
    onclose={() => ([asking, isAsking] = [undefined, false])}
  />
{/if}
