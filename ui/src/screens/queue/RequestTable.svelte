<script lang="ts">
  import { keyOf, openRequest } from '../../app.svelte';
  import Badge from '../../parts/Badge.svelte';
  import RequestCell from '../../parts/RequestCell.svelte';
  import { Rows } from '../../rows.svelte';
  import { moment, relative, t } from '../../text.svelte';
  import { REQUEST_TONES } from '../../tones';
  import type { RequestView } from '../../types';
  import Remarks from './Remarks.svelte';

  const { requests }: { requests: RequestView[] } = $props();
  const rows = new Rows(() => requests, keyOf);
</script>

<div class="card">
  <table>
    <thead>
      <tr>
        <th>{t('request')}</th>
        <th>{t('state')}</th>
        <th>{t('waits-for')}</th>
        <th>{t('opened')}</th>
        <th><span class="unseen">{t('actions')}</span></th>
      </tr>
    </thead>
    <tbody>
      {#each rows.shown as request (keyOf(request))}
        <tr>
          <RequestCell {request} />
          <td class="tight"><Badge tone={REQUEST_TONES[request.state]} text={t(`state-${request.state}`)} /></td>
          <td>
            {request.waits_for && !(request.waits_for === 'person' && request.reason)
              ? t(`wait-${request.waits_for}`)
              : ''}
            {#if request.next_try}<p class="muted small">{t('next-try')} {relative(request.next_try)}</p>{/if}
            {#if request.station}<p class="small">{request.station.name}</p>{/if}
            <Remarks {request} />
            {#if request.overdue}<p><Badge tone="warn" text={t('overdue')} /></p>{/if}
          </td>
          <td class="tight muted" title={moment(request.opened_at)}>{relative(request.opened_at)}</td>
          <td class="tight">
            <button
              class={['compact', { quiet: request.waits_for !== 'person' }]}
              onclick={() => openRequest(request.id, request.station?.name)}
            >
              {t(request.waits_for === 'person' ? 'decide' : 'open')}
            </button>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
