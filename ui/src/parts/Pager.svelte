<script lang="ts" module>
  export const PAGE_SIZE = 50;
</script>

<script lang="ts">
  import { number, t } from '../text.svelte';

  let { offset = $bindable(), total }: { offset: number; total: number } = $props();

  // The last page can empty while it is shown.
  $effect(() => {
    if (offset > 0 && offset >= total) offset -= PAGE_SIZE;
  });

  function turn(pages: number): void {
    offset += pages * PAGE_SIZE;
    document.querySelector('main')?.scrollTo(0, 0);
  }
</script>

{#if total > PAGE_SIZE}
  <div class="row">
    <p class="grow muted small">
      {t('page-range', {
        from: number(offset + 1),
        to: number(Math.min(offset + PAGE_SIZE, total)),
        total: number(total),
      })}
    </p>
    <button class="compact" disabled={offset === 0} onclick={() => turn(-1)}>{t('previous')}</button>
    <button class="compact" disabled={offset + PAGE_SIZE >= total} onclick={() => turn(1)}>
      {t('next')}
    </button>
  </div>
{/if}
