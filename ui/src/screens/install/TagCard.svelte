<script lang="ts">
  import { go, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import ScrapTag from '../../parts/ScrapTag.svelte';
  import TagFace from '../../parts/TagFace.svelte';
  import TagId from '../../parts/TagId.svelte';
  import TypeTag from '../../parts/TypeTag.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { BenchView, TagOnBench, TypedTag } from '../../types';
  import { job } from './form.svelte';

  const { bench }: { bench?: BenchView } = $props();
  const tag = $derived(bench?.tag);
  const task = new Task();
  let typing = $state(false);
  let overwriting = $state.raw<TagOnBench>();

  async function useTyped(typed: TypedTag): Promise<void> {
    job.tag = { source: { from: 'keyboard', ...typed }, tid: await call('CheckTypedTag', { tag: typed }) };
  }
</script>

<section class="card stack" aria-label={t('tag')}>
  {#if job.tag}
    <h2>{t(job.tag.source.from === 'keyboard' ? 'typed-tag' : 'correcting')}</h2>
    <p class="small"><TagId tid={job.tag.tid} /></p>
    <p class="muted small">{hint(job.tag.source.from === 'keyboard' ? 'typed-tag' : 'correcting')}</p>
    {#if job.tag.refusal}<Note problem={job.tag.refusal} />{/if}
    <button onclick={() => (job.tag = undefined)}>{t('use-programmer')}</button>
  {:else}
    <TagFace {bench} />
    {#if task.problem}<Note problem={task.problem} />{/if}
    {#if tag?.can_initialise && tag.outside_lots}<Note tone="warn" text={t('outside-lots')} />{/if}
    {#if tag?.can_initialise && tag.must_overwrite}
      <button onclick={() => (overwriting = tag)}>{t('overwrite')}</button>
    {:else if tag?.can_initialise}
      {const { tid, outside_lots } = $derived(tag)}
      <button
        class={{ primary: !outside_lots }}
        onclick={() => task.run(() => call('InitialiseTag', { tid, overwrite: false, outside_lots }))}
      >
        {t(outside_lots ? 'initialise-anyway' : 'initialise')}
      </button>
    {:else if tag?.request && tag.standing !== 'ready' && tag.standing !== 'granted'}
      {const { id } = $derived(tag.request)}
      <button onclick={() => (place.request = id)}>{t('see-request')}</button>
    {:else if bench?.problem?.code === 'programmer-not-chosen'}
      <button onclick={() => go('settings', 'programmer')}>{t('choose-programmer')}</button>
    {/if}
    {#if tag?.known?.can_scrap}<ScrapTag tid={tag.tid} />{/if}
    {#if !tag}<button class="compact quiet" onclick={() => (typing = true)}>{t('type-tag')}</button>{/if}
  {/if}
</section>
{#if job.check.replaces}<Note tone="warn" text={t('replaces', { tid: job.check.replaces })} />{/if}

{#if typing}<TypeTag onsubmit={useTyped} onclose={() => (typing = false)} />{/if}
{#if overwriting}
  {const { tid, data, outside_lots } = $derived(overwriting)}
  <Dialog
    title={t('overwrite')}
    action={t('overwrite')}
    danger
    onsubmit={() => call('InitialiseTag', { tid, overwrite: true, outside_lots })}
    onclose={() => (overwriting = undefined)}
  >
    <Note tone="warn" text={hint('overwrite')} />
    {#if outside_lots}<Note tone="warn" text={t('outside-lots')} />{/if}
    <p class="mono">{data}</p>
  </Dialog>
{/if}

<style>
  section {
    text-align: center;
  }
</style>
