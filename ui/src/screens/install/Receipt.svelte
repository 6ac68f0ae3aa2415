<script lang="ts">
  import { flushSync, untrack } from 'svelte';

  import { isDialogOpen, place } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Authenticity from '../../parts/Authenticity.svelte';
  import Note from '../../parts/Note.svelte';
  import Plate from '../../parts/Plate.svelte';
  import Proof from '../../parts/Proof.svelte';
  import ReceiptButtons from '../../parts/ReceiptButtons.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { hint, secondsUntil, t } from '../../text.svelte';
  import { ICONS, REQUEST_TONES, type Tone } from '../../tones';
  import type { RequestDetail } from '../../types';
  import Actions from '../queue/Actions.svelte';
  import { job } from './form.svelte';

  const { id }: { id: number } = $props();
  const request = new Live(() => call('GetRequest', { id }));
  const task = new Task();

  let isAsking = $state(false);
  let isProving = $state(false);

  $effect(() => {
    const { state, tag, installation } = request.value ?? {};
    if (state === 'withdrawn') untrack(() => job.undone({ isTagLost: tag?.state === 'scrapped' }));
    // Someone corrected it meanwhile.
    else if (installation && installation.binding > id) job.request = installation.binding;
  });

  function nextOfSameOwner(): void {
    const { proprietario_nome = '', proprietario_documento = '', uf = '' } = job.draft.form;
    job.begin({ is: 'new' }, { proprietario_nome, proprietario_documento, uf }, 'previous');
  }

  /** The first letter of the next plate begins its form, and lands in it. */
  function beginOnTyping({ key, ctrlKey, altKey, metaKey, target }: KeyboardEvent): void {
    const isTyping = /^[a-z\d]$/i.test(key) && !ctrlKey && !altKey && !metaKey;
    if (isTyping && !isDialogOpen() && !(target instanceof HTMLSelectElement)) flushSync(() => job.begin());
  }

  /** What has become of the installation since outweighs how its binding ended. */
  function outcomeOf({ state, waits_for, by_hand, installation }: RequestDetail): [string, Tone] {
    const tone = REQUEST_TONES[state];
    switch (installation?.state) {
      case 'cancelling':
      case 'cancellation_refused':
        return ['cancelling', 'warn'];
      case 'cancelled':
      case 'scrapped':
        return [installation.state, 'plain'];
      case 'undone':
        return ['withdrawn', 'plain'];
      case 'bound':
        return [by_hand ? 'reported' : 'done', tone];
      default:
        return [waits_for === 'undo' || tone !== 'wait' ? state : 'waiting', tone];
    }
  }
</script>

<svelte:window onkeydown={beginOnTyping} />

{#if request.value}
  {const { state, placa, subject, form, next_try, waits_for, reason, tag, installation } = $derived(request.value)}
  {const [outcome, tone] = $derived(outcomeOf(request.value))}
  {const Icon = $derived(ICONS[tone])}
  <section class="card stack {tone}" {@attach (card) => card.closest('main')?.scrollTo(0, 0)}>
    <h1 class="row" aria-live="polite"><Icon size={30} color="var(--tone)" />{t(`receipt-${outcome}`)}</h1>
    <p class="muted">
      {isAsking && waits_for === 'undo'
        ? t('undo-paused')
        : hint(`receipt-${outcome}`, {
            count: next_try ? Math.max(secondsUntil(next_try), 0) : 0,
            wait: t(`wait-${waits_for ?? 'turn'}`),
          })}
    </p>
    <Plate placa={placa ?? ''} />
    <p><span class="tid"><TagId tid={subject} /></span><br />{form.proprietario_nome}</p>
    {#if request.value.crlv}<p><Authenticity crlv={request.value.crlv} /></p>{/if}
    {#if reason && tone !== 'wait'}<Note problem={reason} {tone} />{/if}
    {#if tag && tag.read_test !== null}
      <Note
        tone={tag.read_test ? 'good' : 'warn'}
        text={t(tag.read_test ? 'moment-read_tested' : 'moment-read_failed')}
      />
    {/if}
    {#if installation?.lacks_photo}<Note tone="warn" text={t('lacks-photo')} />{/if}
    {#if task.problem}<Note problem={task.problem} />{/if}
    <div class="row">
      {#if state === 'in_doubt' || state === 'done'}
        <button onclick={() => (place.request = id)}>{t('see-request')}</button>
      {:else}
        <Actions request={request.value} bind:isAsking />
      {/if}
      {#if tag?.actions.includes('test_read')}
        <button onclick={() => task.run(() => call('TestRead', { tid: subject }))}>{t('action-test_read')}</button>
      {/if}
      {#if tag?.actions.includes('attach')}<button onclick={() => (isProving = true)}>{t('action-attach')}</button>{/if}
    </div>
    {#if installation?.has_receipt}<div class="row"><ReceiptButtons {id} placa={placa ?? ''} /></div>{/if}
    <div class="row next">
      <button class="large" onclick={nextOfSameOwner}>{t('next-same-owner')}</button>
      <button
        class={['large', { primary: outcome !== 'refused' }]}
        onclick={() => job.begin()}
        {@attach (button) => button.focus({ preventScroll: true })}
      >
        {t('next-vehicle')}
      </button>
    </div>
  </section>
  {#if isProving}<Proof tid={subject} placa={placa ?? ''} onclose={() => (isProving = false)} />{/if}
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
