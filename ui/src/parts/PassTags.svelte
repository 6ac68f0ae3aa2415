<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';

  import { watchBench } from '../app.svelte';
  import { play } from '../sounds';
  import { hint, t } from '../text.svelte';
  import Note from './Note.svelte';
  import TagId from './TagId.svelte';

  /** The ready tags that have been passed over the programmer, the latest first. */
  let { tids = $bindable() }: { tids: string[] } = $props();
  const bench = watchBench(() => 'watch');
  const tid = $derived(bench.value?.tag?.tid);
  const standing = $derived(bench.value?.tag?.standing);

  $effect(() => {
    if (!tid || untrack(() => tids.includes(tid))) return;
    play(standing === 'ready' ? 'ready' : 'trouble');
    if (standing === 'ready') tids = [tid, ...untrack(() => tids)];
  });
</script>

<p aria-live="polite">
  <b>{t('pouch-tags', { count: tids.length })}</b> <span class="muted">{hint('pass-tags')}</span>
</p>
{#if bench.value?.problem}<Note problem={bench.value.problem} tone="warn" />{/if}
{#if standing && standing !== 'ready'}<Note tone="warn" text={t(`standing-${standing}`)} />{/if}
<div class="small">
  {#each tids as passed (passed)}
    <p>
      <TagId tid={passed} />
      <button
        type="button"
        class="compact quiet"
        aria-label={t('leave-tag-out', { tid: passed })}
        onclick={() => (tids = tids.filter((other) => other !== passed))}
      >
        <X size={15} />
      </button>
    </p>
  {/each}
</div>

<style>
  div {
    max-height: 9rem;
    overflow-y: auto;
  }
</style>
