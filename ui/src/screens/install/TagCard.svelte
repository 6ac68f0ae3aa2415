<script lang="ts">
  import { go, place } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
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
  const { purpose, typed } = $derived(job.draft);
  const refusal = new Live(async () =>
    purpose.is === 'correction' ? call('GetRequest', { id: purpose.request }) : undefined,
  );
  let typing = $state(false);
  let overwriting = $state.raw<TagOnBench>();

  async function useTyped(typed: TypedTag): Promise<void> {
    const { tid } = await call('CheckTypedTag', { tag: typed });
    chooseTyped({ id: tid, again: tid });
  }

  function chooseTyped(typed: TypedTag | null): void {
    job.draft.typed = typed;
    job.save();
  }
</script>

<section class="card stack" aria-label={t('tag')}>
  {#if purpose.is === 'correction'}
    <h2>{t('correcting')}</h2>
    {#if refusal.value}
      {const { subject, reason, actions } = $derived(refusal.value)}
      <p class="small"><TagId tid={subject} /></p>
      {#if actions.includes('correct')}
        <p class="muted small">{hint('correcting')}</p>
        {#if reason}<Note problem={reason} />{/if}
      {:else}
        <Note tone="warn" text={t('correction-over')} />
      {/if}
    {/if}
  {:else if typed}
    <h2>{t('typed-tag')}</h2>
    <p class="small"><TagId tid={typed.id} /></p>
    <p class="muted small">{hint('typed-tag')}</p>
    <button onclick={() => chooseTyped(null)}>{t('use-programmer')}</button>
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
        {t(outside_lots ? 'initialise-anyway' : 'action-initialise')}
      </button>
    {:else if tag?.request && !tag.can_bind && tag.standing !== 'granted'}
      {const { id } = $derived(tag.request)}
      <button onclick={() => (place.request = id)}>{t('see-request')}</button>
    {:else if bench?.problem?.code === 'programmer-not-chosen'}
      <button onclick={() => go('settings', 'programmer')}>{t('choose-programmer')}</button>
    {/if}
    {#if tag?.known?.actions.includes('scrap')}<ScrapTag tid={tag.tid} />{/if}
    {#if !tag}<button class="compact quiet" onclick={() => (typing = true)}>{t('type-tag')}</button>{/if}
  {/if}
</section>
{#if job.check.replaces}
  {const { tid, must_go } = $derived(job.check.replaces)}
  <Note tone="warn" text={t(must_go ? 'replaces' : 'may-replace', { tid })} />
{:else if purpose.is === 'replacement'}
  <Note tone="warn" text={t('replacing', { tid: purpose.tid })} />
{/if}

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
