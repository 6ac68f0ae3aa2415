<script lang="ts">
  import { announce } from '../app.svelte';
  import { Task } from '../live.svelte';
  import { call, pickDestination } from '../shell';
  import { t } from '../text.svelte';
  import type { Paper } from '../types';
  import Note from './Note.svelte';

  const { id, placa }: { id: number; placa: string } = $props();
  const task = new Task();

  async function save(paper: Paper): Promise<void> {
    const file = await pickDestination(t('receipt-file', { placa }), 'pdf');
    if (file) await call('SaveReceipt', { id, paper, file }).then(() => announce(t('saved')));
  }
</script>

{#each ['a4', 'roll'] as const as paper (paper)}
  <button class="compact quiet" onclick={() => task.run(() => save(paper))}>{t(`save-receipt-${paper}`)}</button>
{/each}
{#if task.problem}<Note problem={task.problem} />{/if}
