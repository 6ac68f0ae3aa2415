<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { tick, untrack } from 'svelte';

  import { isDialogOpen, watchBench } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, onDrop, onPaste } from '../../shell';
  import { t } from '../../text.svelte';
  import type { FormCheck } from '../../types';
  import ChooseCrlv from './ChooseCrlv.svelte';
  import Confirm, { type ChosenTag } from './Confirm.svelte';
  import { Reception } from './crlv.svelte';
  import CrlvBar from './CrlvBar.svelte';
  import Day from './Day.svelte';
  import Discard from './Discard.svelte';
  import { job } from './form.svelte';
  import Parked from './Parked.svelte';
  import Picture from './Picture.svelte';
  import Receipt from './Receipt.svelte';
  import TagCard from './TagCard.svelte';
  import VehicleForm from './VehicleForm.svelte';

  const bench = watchBench(() => 'watch');
  const spec = new Live(() => call('GetForm', {}));
  const task = new Task();
  const settings = new Live(() => call('GetSettings', {}));
  const hasScanner = $derived(!!settings.value?.scanner);
  const reception = new Reception();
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

  function receive(work: () => Promise<void>): void {
    if (!isDialogOpen()) void task.run(work);
  }

  $effect(() => onPaste((pasted) => receive(async () => reception.pasted(await pasted))));
  $effect(() => onDrop((paths) => receive(() => reception.files(paths))));
  $effect(() => {
    if (hasScanner && !confirming) return reception.listenToScanner((found) => receive(() => reception.take(found)));
  });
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
{#if hasScanner && reception.scannerProblem}<Note problem={reception.scannerProblem} tone="warn" />{/if}
{#if job.request !== undefined}
  {#key job.request}<Receipt id={job.request} />{/key}
{:else}
  <div class="columns">
    <div class="stack">
      <TagCard bench={bench.value} />
      <Day />
      <Parked />
    </div>
    <div class="card stack">
      <CrlvBar {reception} {task} {hasScanner} />
      <div class={{ beside: job.picture }}>
        <form id="vehicle" novalidate onsubmit={task.submit(review)}>
          {#if spec.value}<VehicleForm fields={spec.value.fields} />{/if}
        </form>
        {#if job.picture}
          {#key job.picture}<Picture jpeg={job.picture} onclose={() => (job.picture = undefined)} />{/key}
        {/if}
      </div>
    </div>
  </div>
{/if}

{#if confirming}<Confirm {...confirming} onclose={() => (confirming = undefined)} />{/if}
{#if reception.choice}
  <ChooseCrlv
    found={reception.choice}
    onchoose={(crlv) => reception.fill(crlv)}
    onclose={() => (reception.choice = undefined)}
  />
{/if}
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

  .beside {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(21rem, 1fr));
    gap: 1rem;
  }

  @media (width < 1000px) {
    .columns {
      grid-template-columns: 14rem minmax(0, 1fr);
    }
  }
</style>
