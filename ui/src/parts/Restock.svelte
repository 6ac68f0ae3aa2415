<script lang="ts">
  import { Task } from '../live.svelte';
  import { call } from '../shell';
  import { t } from '../text.svelte';
  import Note from './Note.svelte';

  const { tid }: { tid: string } = $props();
  const task = new Task();
</script>

<button type="button" class="compact" onclick={() => task.run(() => call('RestockTag', { tid }))}>
  {t('action-restock')}
</button>
{#if task.problem}<Note problem={task.problem} />{/if}
