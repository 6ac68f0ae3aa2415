<script lang="ts">
  import { Live } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Pending from '../../parts/Pending.svelte';
  import { call } from '../../shell';
  import { moment, number, relative, secondsUntil, t } from '../../text.svelte';
  import type { Tone } from '../../tones';

  const stations = new Live(() => call('ListStations', {}));

  function freshness(heard: string): Tone {
    const minutes = -secondsUntil(heard) / 60;
    return minutes < 5 ? 'good' : minutes < 24 * 60 ? 'wait' : 'warn';
  }
</script>

<Pending live={stations} />
{#if stations.value}
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>{t('station')}</th>
          <th>{t('last-heard')}</th>
          <th>{t('filter-open')}</th>
          <th>{t('ready-in-stock')}</th>
        </tr>
      </thead>
      <tbody>
        {#each stations.value as { name, supervises, heard_at, copy_seen_at, open, ready } (name)}
          <tr>
            <td>
              <b>{name}</b>
              {#if supervises}<span class="muted small">{t('screen-review')}</span>{/if}
              {#if copy_seen_at}<Badge tone="bad" text="{t('copy-seen')} {relative(copy_seen_at)}" />{/if}
            </td>
            <td title={heard_at && moment(heard_at)}>
              <Badge
                tone={heard_at ? freshness(heard_at) : 'plain'}
                text={heard_at ? relative(heard_at) : t('never-heard')}
              />
            </td>
            <td>{number(open)}</td>
            <td>{number(ready)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
{/if}
