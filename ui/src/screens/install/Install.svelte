<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { tick } from 'svelte';

  import { getStatus, watchBench } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, control } from '../../shell';
  import { t } from '../../text.svelte';
  import type { FormCheck, TagSource } from '../../types';
  import Confirm from './Confirm.svelte';
  import { job } from './form.svelte';
  import Receipt from './Receipt.svelte';
  import TagCard from './TagCard.svelte';
  import VehicleForm from './VehicleForm.svelte';

  const status = getStatus();
  const bench = watchBench(() => 'watch');
  const spec = new Live(() => call('GetForm', {}));
  const task = new Task();
  /** Fixed when the confirmation opens, so what is confirmed is what was shown. */
  let confirming = $state.raw<{ source: TagSource; tid: string; check: FormCheck }>();

  const tag = $derived.by(() => {
    const seen = bench.value?.tag;
    return (
      job.tag ??
      (seen?.can_bind ? { source: { from: 'programmer', tid: seen.tid } as const, tid: seen.tid } : undefined)
    );
  });

  async function review(): Promise<void> {
    const check = await job.review(spec.value?.fields.map((field) => field.name) ?? []);
    if (Object.keys(check.errors).length > 0) {
      await tick();
      document.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
    } else if (tag) {
      confirming = { ...tag, check };
    } else {
      throw { code: bench.value?.tag ? 'tag-not-ready' : 'tag-absent', args: {}, detail: null };
    }
  }

  async function fillSample(): Promise<void> {
    job.start((await control({ control: 'look' })).truck, job.tag);
  }
</script>

{#if job.request !== undefined}
  <Receipt id={job.request} />
{:else}
  <div class="row">
    <h1 class="grow">{t('screen-install')}</h1>
    {#if status().environment === 'treinamento'}
      <button class="quiet" onclick={() => task.run(fillSample)}>{t('sample-truck')}</button>
    {/if}
    <button class="quiet" onclick={() => job.start()}>{t('clear-form')}</button>
    <button class="primary" type="submit" form="vehicle">{t('bind')}<ArrowRight size={18} /></button>
  </div>
  {#if task.problem && !(tag && task.problem.code.startsWith('tag-'))}<Note problem={task.problem} tone="warn" />{/if}
  <div class="columns">
    <TagCard bench={bench.value} />
    <form id="vehicle" class="card" novalidate onsubmit={task.submit(review)}>
      {#if spec.value}<VehicleForm fields={spec.value.fields} />{/if}
    </form>
  </div>
{/if}

{#if confirming}<Confirm {...confirming} onclose={() => (confirming = undefined)} />{/if}

<style>
  .columns {
    display: grid;
    grid-template-columns: 17.5rem minmax(0, 1fr);
    align-items: start;
    gap: 0.9rem;
  }

  @media (width < 1000px) {
    .columns {
      grid-template-columns: 14rem minmax(0, 1fr);
    }
  }
</style>
