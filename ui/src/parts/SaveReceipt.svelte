<script lang="ts">
  import { announce } from '../app.svelte';
  import { Task } from '../live.svelte';
  import { call, pickSavePath } from '../shell';
  import { t } from '../text.svelte';
  import type { Paper } from '../types';
  import Note from './Note.svelte';

  const { id, placa }: { id: number; placa: string } = $props();
  const task = new Task();

  async function save(paper: Paper): Promise<void> {
    const path = await pickSavePath(t('receipt-file', { placa }), 'pdf');
    if (path) await call('SaveReceipt', { id, paper, path }).then(() => announce(t('saved')));
  }
</script>

{#each ['a4', 'roll'] as const as paper (paper)}
  <button class="compact quiet" onclick={() => task.run(() => save(paper))}>{t(`save-receipt-${paper}`)}</button>
{/each}
{#if task.problem}<Note problem={task.problem} />{/if}
