<script lang="ts">
  import type { Live } from '../live.svelte';
  import { t } from '../text.svelte';
  import Note from './Note.svelte';

  /** Stands for a value that has not come: its problem or, if the wait is long enough to notice, a word. */
  const { live }: { live: Pick<Live<unknown>, 'value' | 'problem'> } = $props();
</script>

{#if live.problem}
  <Note problem={live.problem} tone={live.problem.code === 'hub-unreachable' ? 'wait' : 'bad'} />
{:else if live.value === undefined}
  <p class="muted" role="status">{t('loading')}</p>
{/if}

<style>
  p {
    padding: 2rem;
    text-align: center;
    animation: wait 300ms steps(1);
  }

  @keyframes wait {
    from {
      visibility: hidden;
    }
  }
</style>
