<script lang="ts">
  import X from '@lucide/svelte/icons/x';

  import { openRequest } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Authenticity from '../../parts/Authenticity.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Note from '../../parts/Note.svelte';
  import Owner from '../../parts/Owner.svelte';
  import Pending from '../../parts/Pending.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { explain, moment, t } from '../../text.svelte';
  import { REQUEST_TONES } from '../../tones';
  import Actions from './Actions.svelte';
  import Records from './Records.svelte';
  import Timeline from './Timeline.svelte';

  const { id, station }: { id: number; station?: string } = $props();
  const detail = new Live(() => (station ? call('GetRemoteRequest', { station, id }) : call('GetRequest', { id })));
  let panel: HTMLDialogElement;

  $effect(() => panel.showModal());
</script>

<dialog bind:this={panel} aria-labelledby="request-title" onclose={() => openRequest()}>
  <div class="stack">
    <div class="row">
      <h2 id="request-title" class="grow">
        {detail.value ? t(`operation-${detail.value.operation}`) : t('request')}
        <span class="mono">{detail.value?.placa}</span>
      </h2>
      <button class="quiet compact" aria-label={t('close')} onclick={() => panel.close()}><X size={18} /></button>
    </div>
    <Pending live={detail} />
    {#if detail.value}
      {const { state, waits_for, reason, subject, tag, token, form, overridden, timeline } = $derived(detail.value)}
      {const { operation, by_hand, partner, installation, crlv } = $derived(detail.value)}
      {const tone = $derived(REQUEST_TONES[state])}
      <p class="row"><Badge {tone} text={t(`state-${state}`)} />{waits_for ? t(`wait-${waits_for}`) : ''}</p>
      {#if reason}<Note problem={reason} {tone} />{/if}
      {#if by_hand && !reason}<Note tone="plain" text={t('by-hand')} />{/if}
      {#if state === 'in_doubt'}<p class="muted">{t('doubt-explained')}</p>{/if}
      <div class="row"><Actions request={detail.value} /></div>
      <dl>
        {#if detail.value.station}
          <dt>{t('station')}</dt>
          <dd><Owner station={detail.value.station} /></dd>
        {/if}
        {#each [['handed-to', detail.value.handed_to], ['received-from', detail.value.received_from]] as const as [words, name] (words)}
          {#if name}<dt>{t('pouch')}</dt>
            <dd>{t(words, { name })}</dd>{/if}
        {/each}
        <dt>{t(detail.value.tid ? 'tag' : 'subject')}</dt>
        <dd><TagId tid={subject} /> {!tag || tag.origin === 'here' ? '' : t(`origin-${tag.origin}`)}</dd>
        {#if partner}
          <dt>{t('partner')}</dt>
          <dd>
            {t(`partner-${operation}`)}
            <button class="compact quiet" onclick={() => openRequest(partner.id)}>
              <TagId tid={partner.tid ?? ''} />
            </button>
          </dd>
        {/if}
        {#if installation}
          {const { state, fitted_at, fitted_by, fleet } = $derived(installation)}
          <dt>{t('installed')}</dt>
          <dd>{[t(`installation-${state}`), moment(fitted_at), fitted_by, fleet].filter(Boolean).join(' · ')}</dd>
        {/if}
        {#each [['reason', detail.value.cancel_reason], ['identifier', tag?.identifier], ['token', token]] as const as [name, value] (name)}
          {#if value}<dt>{t(name)}</dt>
            <dd class={{ mono: name !== 'reason' }}>{value}</dd>{/if}
        {/each}
        {#each ['proprietario_nome', 'telefone', 'renavam', 'chassi', 'marca_modelo'] as name (name)}
          {#if form[name]}<dt>{t(`field-${name}`)}</dt>
            <dd>{form[name]}</dd>{/if}
        {/each}
        {#if crlv}
          <dt>{t('crlv')}</dt>
          <dd><Authenticity {crlv} /></dd>
        {/if}
        {#each Object.entries(overridden) as [name, warning] (name)}
          <dt>{t('overridden')}</dt>
          <dd>{t(`field-${name}`)}: {explain(warning)[0]}</dd>
        {/each}
      </dl>
      {#if tag}<Records request={detail.value} {tag} />{/if}
      <h3>{t('history')}</h3>
      <Timeline {timeline} />
    {/if}
  </div>
</dialog>

<style>
  dialog {
    width: 39rem;
    height: 100vh;
    max-height: none;
    margin-left: auto;
    padding: 1.3rem;
    border: none;
    color: inherit;
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 30%);
  }

  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 0.3rem 1.2rem;
    padding: 0.9rem 0;
    border-block: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  dt {
    color: var(--muted);
  }
</style>
