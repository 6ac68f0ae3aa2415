<script lang="ts">
  import Backups from '../parts/Backups.svelte';
  import Dialog from '../parts/Dialog.svelte';
  import Note from '../parts/Note.svelte';
  import { startOver } from '../shell';
  import { hint, t } from '../text.svelte';
  import type { Code, Problem } from '../types';

  const NEEDS_BACKUP: Code[] = ['data-missing', 'data-damaged', 'journal-broken', 'state-differs'];

  const { problem, onretry }: { problem: Problem; onretry: () => void } = $props();
  const needsBackup = $derived(NEEDS_BACKUP.includes(problem.code));
  let isGivingUp = $state(false);
</script>

<h1>{t('cannot-open')}</h1>
<Note {problem} />
{#if needsBackup}<Backups urgent />{/if}
<div class="row">
  <button class={needsBackup ? 'compact quiet' : 'primary'} onclick={onretry}>{t('try-again')}</button>
  <span class="grow"></span>
  {#if problem.code === 'data-missing'}
    <button class="compact quiet" onclick={() => (isGivingUp = true)}>{t('start-over')}</button>
  {/if}
</div>

{#if isGivingUp}
  <Dialog
    title={t('start-over')}
    action={t('start-over')}
    danger
    onsubmit={() => startOver().then(onretry)}
    onclose={() => (isGivingUp = false)}
  >
    <p>{hint('start-over')}</p>
  </Dialog>
{/if}
