<script lang="ts">
  import { getStatus } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Figure from '../../parts/Figure.svelte';
  import Note from '../../parts/Note.svelte';
  import Pending from '../../parts/Pending.svelte';
  import { call } from '../../shell';
  import { explain, t } from '../../text.svelte';
  import Bars from './Bars.svelte';

  const MOST_BARS = 7;

  const status = getStatus();
  const figures = new Live(() => call('GetFigures', {}));
  const days = $derived(figures.value?.days ?? []);

  const total = (counts: [unknown, number][]): number => counts.reduce((sum, [, count]) => sum + count, 0);
  const dayOf = (date: string): string => date.slice(-2);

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

<Pending live={figures} />
{#if figures.value}
  {#if figures.value.partial}<Note
      tone="warn"
      text="{t('only-this-station')} {explain(figures.value.partial)[0]}"
    />{/if}
  <div class="row">
    <Figure label={t('installed-today')} value={total(days.at(-1)?.installations ?? [])} />
    <Figure label={t('filter-open')} value={figures.value.ages.reduce((sum, count) => sum + count, 0)} />
    <Figure label={t('review-list')} value={status().to_review} />
    <Figure label={t('ready-in-stock')} value={days.at(-1)?.ready ?? 0} />
  </div>
  <div class="charts">
    <div class="wide">
      <Bars upright title={t('chart-days')} bars={days.map((day) => [dayOf(day.date), total(day.installations)])} />
    </div>
    <div class="wide">
      <Bars upright title={t('chart-stock')} bars={days.map((day) => [dayOf(day.date), day.ready])} />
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
