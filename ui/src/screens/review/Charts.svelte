<script lang="ts">
  import { getStatus } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Figure from '../../parts/Figure.svelte';
  import Note from '../../parts/Note.svelte';
  import Pending from '../../parts/Pending.svelte';
  import { call } from '../../shell';
  import { explain, t } from '../../text.svelte';
  import type { Day } from '../../types';
  import Bars from './Bars.svelte';

  const MOST_BARS = 7;

  const status = getStatus();
  /** An empty date is the usual one, so the charts follow the calendar past midnight. */
  const wanted = $state({ from: '', to: '', station: null as string | null });
  const figures = new Live(() =>
    call('GetFigures', { from: wanted.from || null, to: wanted.to || null, station: wanted.station }),
  );
  const days = $derived(figures.value?.days ?? []);

  const total = (counts: [unknown, number][]): number => counts.reduce((sum, [, count]) => sum + count, 0);

  /** A bar for each day or, in a long period, for each week or month. */
  const spans = $derived.by(() => {
    const spanOf = ({ date }: Day, index: number): string | number =>
      days.length > 16 * 7 ? date.slice(0, 7) : days.length > 31 ? Math.floor(index / 7) : date;
    return [...Map.groupBy(days, spanOf).values()].map((span) => {
      const [, month, day] = span[0]?.date.split('-') ?? [];
      return {
        label: days.length > 31 ? `${day}/${month}` : `${day}`,
        installations: total(span.flatMap((day) => day.installations)),
        ready: span.at(-1)?.ready ?? 0,
      };
    });
  });

  /** Technicians or, over a whole hub, stations. */
  const busiest = $derived.by(() => {
    const sums: Record<string, number> = Object.create(null) as Record<string, number>;
    for (const [name, count] of days.flatMap((day) => day.installations)) {
      const label = name ?? t('environment-treinamento');
      sums[label] = (sums[label] ?? 0) + count;
    }
    const rows = Object.entries(sums).sort(([, a], [, b]) => b - a);
    const rest = rows.length > MOST_BARS ? rows.splice(MOST_BARS - 1) : [];
    if (rest.length > 0) rows.push([t('others', { count: rest.length }), total(rest)]);
    return rows;
  });
</script>

<div class="row">
  {#each ['from', 'to'] as const as end (end)}
    <label class="row small">
      {t(`${end}-day`)}
      <input
        type="date"
        value={wanted[end] || days.at(end === 'from' ? 0 : -1)?.date}
        onchange={(event) => (wanted[end] = event.currentTarget.value)}
      />
    </label>
  {/each}
  {#if figures.value?.stations.length}
    <select aria-label={t('station')} bind:value={wanted.station}>
      <option value={null}>{t('all-stations')}</option>
      {#each figures.value.stations as name (name)}<option value={name}>{name}</option>{/each}
    </select>
  {/if}
</div>
<Pending live={figures} />
{#if figures.value}
  {#if figures.value.partial}<Note
      tone="warn"
      text="{t('only-this-station')} {explain(figures.value.partial)[0]}"
    />{/if}
  <div class="row">
    <Figure label={t('installed-in-period')} value={total(days.flatMap((day) => day.installations))} />
    {#if !wanted.to}<Figure label={t('installed-today')} value={total(days.at(-1)?.installations ?? [])} />{/if}
    <Figure label={t('filter-open')} value={figures.value.ages.reduce((sum, count) => sum + count, 0)} />
    {#if !wanted.station}<Figure label={t('review-list')} value={status().to_review} />{/if}
    <Figure label={t('ready-in-stock')} value={days.at(-1)?.ready ?? 0} />
  </div>
  <div class="charts">
    <div class="wide">
      <Bars upright title={t('chart-days')} bars={spans.map((span) => [span.label, span.installations])} />
    </div>
    <div class="wide">
      <Bars upright title={t('chart-stock')} bars={spans.map((span) => [span.label, span.ready])} />
    </div>
    <div><Bars title={t(figures.value.all_stations ? 'chart-stations' : 'chart-technicians')} bars={busiest} /></div>
    <div>
      <Bars title={t('chart-ages')} bars={figures.value.ages.map((count, step) => [t(`age-${step}`), count])} />
    </div>
    <div>
      <Bars
        title={t('chart-refusals')}
        bars={figures.value.refusals.map(([cause, count]) => [cause || t('other-cause'), count])}
      />
    </div>
  </div>
{/if}

<style>
  input,
  select {
    width: auto;
  }

  .charts {
    display: grid;
    grid-template-columns: repeat(6, minmax(0, 1fr));
    gap: 0.55rem;
  }

  .charts > div {
    display: grid;
    grid-column: span 2;
  }

  .charts > .wide {
    grid-column: span 3;
  }
</style>
