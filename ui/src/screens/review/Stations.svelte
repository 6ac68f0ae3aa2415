<script lang="ts">
  import { Live } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import Pending from '../../parts/Pending.svelte';
  import { call } from '../../shell';
  import { day, moment, number, relative, secondsUntil, t } from '../../text.svelte';
  import type { Tone } from '../../tones';

  const stations = new Live(() => call('ListStations', {}));
  let offset = $state(0);
  /** Those that need a person first. */
  const rows = $derived(stations.value?.toSorted((a, b) => Math.sign(b.alerts.length) - Math.sign(a.alerts.length)));

  function freshness(heard: string): Tone {
    const minutes = -secondsUntil(heard) / 60;
    return minutes < 5 ? 'good' : minutes < 24 * 60 ? 'wait' : 'warn';
  }
</script>

<Pending live={stations} />
{#if rows}
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>{t('station')}</th>
          <th>{t('last-heard')}</th>
          <th>{t('filter-open')}</th>
          <th>{t('ready-in-stock')}</th>
          <th>{t('certificate-until')}</th>
          <th>{t('last-backup')}</th>
          <th>{t('program-and-contract')}</th>
        </tr>
      </thead>
      <tbody>
        {#each rows.slice(offset, offset + PAGE_SIZE) as { name, supervises, by_pouch, heard_at, open, ready, health, alerts }, index (index)}
          <tr>
            <td>
              <b>{name}</b>
              {#if supervises || by_pouch}<span class="muted small">
                  {t(by_pouch ? 'pouch' : 'screen-review')}
                </span>{/if}
              {#each alerts as alert (alert)}<p class="small alert">{t(`alert-${alert}`)}</p>{/each}
            </td>
            <td title={heard_at && moment(heard_at)}>
              <Badge
                tone={heard_at ? freshness(heard_at) : 'plain'}
                text={heard_at ? relative(heard_at) : t('never-heard')}
              />
            </td>
            <td>
              {number(open)}
              {#if health?.oldest_unsent}
                <p class="muted small">{t('oldest-unsent', { when: day(health.oldest_unsent) })}</p>
              {/if}
            </td>
            <td>
              {number(ready)}
              {#if typeof health?.days_of_cover === 'number'}
                <p class="muted small">{t('days-of-cover', { days: health.days_of_cover })}</p>
              {/if}
            </td>
            <td>{health?.certificate_until ? day(health.certificate_until) : '—'}</td>
            <td>{health?.backed_up_at ? relative(health.backed_up_at) : '—'}</td>
            <td title={health?.contract}>
              {health ? `${health.program} · ${health.contract_digest.slice(0, 8)}` : '—'}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <Pager bind:offset total={rows.length} />
{/if}

<style>
  .alert {
    color: var(--warn);
    font-weight: 600;
  }
</style>
