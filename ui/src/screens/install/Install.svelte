<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import FileText from '@lucide/svelte/icons/file-text';
  import { tick, untrack } from 'svelte';

  import { getStatus, go, place, watchBench } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, control, onDrop, pickFiles } from '../../shell';
  import { t } from '../../text.svelte';
  import type { FormCheck } from '../../types';
  import Confirm, { type ChosenTag } from './Confirm.svelte';
  import Discard from './Discard.svelte';
  import { job } from './form.svelte';
  import Parked from './Parked.svelte';
  import Receipt from './Receipt.svelte';
  import TagCard from './TagCard.svelte';
  import VehicleForm from './VehicleForm.svelte';

  const status = getStatus();
  const bench = watchBench(() => 'watch');
  const spec = new Live(() => call('GetForm', {}));
  const task = new Task();
  const fromCrlv = $derived(Object.values(job.draft.sources).includes('crlv'));
  /** Fixed when the confirmation opens, so what is confirmed is what was shown. */
  let confirming = $state.raw<{ tag: ChosenTag; check: FormCheck }>();
  let isDiscarding = $state(false);

  async function chosenTag(): Promise<ChosenTag> {
    const { purpose, typed } = $state.snapshot(job.draft);
    if (purpose.is === 'correction') {
      const { request } = purpose;
      return { from: 'refusal', request, tid: (await call('GetRequest', { id: request })).subject };
    }
    if (typed) return { from: 'keyboard', typed, ...(await call('CheckTypedTag', { tag: typed })) };
    const seen = bench.value?.tag;
    if (seen?.can_bind) return { from: 'programmer', tid: seen.tid };
    throw { code: seen ? 'tag-not-ready' : 'tag-absent', args: {}, detail: null };
  }

  // What was wrong with one tag says nothing of the next.
  const presented = $derived(job.draft.typed?.id ?? `${bench.value?.tag?.tid} ${bench.value?.tag?.standing}`);
  $effect(() => {
    void presented;
    untrack(() => task.problem?.code.startsWith('tag-') && (task.problem = undefined));
  });

  async function review(): Promise<void> {
    const check = await job.review(spec.value?.fields.map((field) => field.name) ?? []);
    if (Object.keys(check.errors).length > 0) {
      await tick();
      document.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
    } else {
      confirming = { tag: await chosenTag(), check };
    }
  }

  async function readFiles(paths: string[]): Promise<void> {
    const [path] = paths;
    // A photo is offered as a CRLV too, and is told that it is no PDF.
    const forms =
      paths.length === 1 && path?.match(/\.(pdf|jpe?g|png|heic|webp)$/i) ? await call('ReadCrlv', { path }) : [];
    if (forms.length === 1) {
      await job.fill({ ...forms[0] }, 'crlv');
    } else if (paths.length > 0) {
      place.importing = paths;
      go('vehicles');
    }
  }

  const pickCrlv = async (): Promise<void> => readFiles((await pickFiles('pdf')) ?? []);
  const sampleCrlv = async (): Promise<void> => readFiles([(await control({ control: 'make_crlv' })).crlv]);

  $effect(() => onDrop((paths) => void (confirming || task.run(() => readFiles(paths)))));
</script>

{#if job.request === undefined}
  <div class="row">
    <h1 class="grow">{t('screen-install')}</h1>
    <button class="quiet" disabled={!Object.values(job.draft.form).some(Boolean)} onclick={() => job.begin()}>
      {t('park')}
    </button>
    <button class="quiet" onclick={() => (job.wasParked ? (isDiscarding = true) : job.clear())}>
      {t('clear-form')}
    </button>
    <button class="primary" type="submit" form="vehicle">{t('action-bind')}<ArrowRight size={18} /></button>
  </div>
{/if}
{#if task.problem}<Note problem={task.problem} tone="warn" />{/if}
{#if job.request !== undefined}
  {#key job.request}<Receipt id={job.request} />{/key}
{:else}
  <div class="columns">
    <div class="stack">
      <TagCard bench={bench.value} />
      <Parked />
    </div>
    <div class="card stack">
      <div class="row drop">
        <FileText size={20} />
        <p class="grow muted small">{t(fromCrlv ? 'crlv-read' : 'drop-crlv')}</p>
        {#if status().environment === 'treinamento'}
          <button class="compact quiet" onclick={() => task.run(sampleCrlv)}>{t('sample-truck')}</button>
        {/if}
        <button class="compact" onclick={() => task.run(pickCrlv)}>{t('pick-crlv')}</button>
      </div>
      <form id="vehicle" novalidate onsubmit={task.submit(review)}>
        {#if spec.value}<VehicleForm fields={spec.value.fields} />{/if}
      </form>
    </div>
  </div>
{/if}

{#if confirming}<Confirm {...confirming} onclose={() => (confirming = undefined)} />{/if}
{#if isDiscarding}<Discard
    draft={job.draft}
    ondiscard={() => job.clear()}
    onclose={() => (isDiscarding = false)}
  />{/if}

<style>
  .columns {
    display: grid;
    grid-template-columns: 17.5rem minmax(0, 1fr);
    align-items: start;
    gap: 0.9rem;
  }

  .drop {
    padding: 0.4rem 0.5rem 0.4rem 0.8rem;
    border: 1px dashed var(--edge);
    border-radius: 9px;
  }

  @media (width < 1000px) {
    .columns {
      grid-template-columns: 14rem minmax(0, 1fr);
    }
  }
</style>
