<script lang="ts">
  import { place } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import Plate from '../../parts/Plate.svelte';
  import SaveReceipt from '../../parts/SaveReceipt.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { hint, secondsUntil, t } from '../../text.svelte';
  import { ICONS, REQUEST_TONES } from '../../tones';
  import Actions from '../queue/Actions.svelte';
  import { job } from './form.svelte';

  const { id }: { id: number } = $props();
  const request = new Live(() => call('GetRequest', { id }));
  const task = new Task();

  // After an undo the form is still there, to be mended.
  $effect(() => {
    if (request.value?.state === 'withdrawn') job.start(job.form);
  });

  function nextOfSameOwner(): void {
    const { proprietario_nome = '', proprietario_documento = '', uf = '' } = job.form;
    job.start({ proprietario_nome, proprietario_documento, uf }, { source: 'previous' });
  }
</script>

{#if request.value}
  {const { state, placa, subject, form, next_try, waits_for, reason, tag } = $derived(request.value)}
  {const tone = $derived(REQUEST_TONES[state])}
  {const Icon = $derived(ICONS[tone])}
  {const outcome = $derived(tag?.state === 'scrapped' ? 'scrapped' : state)}
  {const headline = $derived(waits_for === 'undo' || tone !== 'wait' ? `receipt-${outcome}` : 'receipt-waiting')}
  <section class="card stack {tone}" {@attach (card) => card.closest('main')?.scrollTo(0, 0)}>
    <h1 class="row" aria-live="polite"><Icon size={30} color="var(--tone)" />{t(headline)}</h1>
    <p class="muted">
      {hint(headline, {
        count: next_try ? Math.max(secondsUntil(next_try), 0) : 0,
        wait: t(`wait-${waits_for ?? 'turn'}`),
      })}
    </p>
    <Plate placa={placa ?? ''} />
    <p><span class="tid"><TagId tid={subject} /></span><br />{form.proprietario_nome}</p>
    {#if reason && tone !== 'wait'}<Note problem={reason} {tone} />{/if}
    {#if tag && tag.read_test !== null}
      <Note
        tone={tag.read_test ? 'good' : 'warn'}
        text={t(tag.read_test ? 'moment-read_tested' : 'moment-read_failed')}
      />
    {/if}
    {#if task.problem}<Note problem={task.problem} />{/if}
    <div class="row">
      {#if state === 'in_doubt' || state === 'done'}
        <button onclick={() => (place.request = id)}>{t('see-request')}</button>
      {:else}
        <Actions request={request.value} />
      {/if}
      {#if state !== 'refused'}
        <button onclick={() => task.run(() => call('TestRead', { tid: subject }))}>{t('test-read')}</button>
      {/if}
    </div>
    <div class="row"><SaveReceipt {id} placa={placa ?? ''} /></div>
    <div class="row next">
      <button class="large" onclick={nextOfSameOwner}>{t('next-same-owner')}</button>
      <button
        class={['large', { primary: outcome !== 'refused' }]}
        onclick={() => job.start()}
        {@attach (button) => button.focus({ preventScroll: true })}
      >
        {t('next-vehicle')}
      </button>
    </div>
  </section>
{/if}

<style>
  section {
    width: min(42rem, 100%);
    margin: auto;
    padding: 1.6rem;
    text-align: center;
  }

  .row {
    justify-content: center;
  }

  .tid {
    font-size: 1.3rem;
  }

  .next {
    padding-top: 1.1rem;
    border-top: 1px solid var(--line);
  }

  @media (height < 600px) {
    section {
      gap: 0.35rem;
      padding: 0.7rem;
    }

    .next {
      padding-top: 0.5rem;
    }
  }
</style>
