<script lang="ts">
  import { getStatus } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Figure from '../../parts/Figure.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import Bars from './Bars.svelte';

  const status = getStatus();
  const figures = new Live(() => call('GetFigures', {}));
  const days = $derived(figures.value?.days ?? []);

  const total = (counts: [unknown, number][]): number => counts.reduce((sum, [, count]) => sum + count, 0);
  const dayOf = (date: string): string => date.slice(-2);

  const byTechnician = $derived.by(() => {
    const all = days.flatMap((day) => day.installations);
    const names = [...new Set(all.map(([name]) => name))];
    const rows = names.map((name): [string, number] => [
      name ?? t('environment-treinamento'),
      total(all.filter(([other]) => other === name)),
    ]);
    return rows.sort(([, a], [, b]) => b - a);
  });
</script>

{#if figures.value}
  <div class="row">
    <Figure label={t('installed-today')} value={total(days.at(-1)?.installations ?? [])} />
    <Figure label={t('filter-open')} value={status().open} />
    <Figure label={t('filter-attention')} value={status().to_review} />
    <Figure label={t('ready-in-stock')} value={status().stock.ready} />
  </div>
  <div class="charts">
    <div class="wide">
      <Bars upright title={t('chart-days')} bars={days.map((day) => [dayOf(day.date), total(day.installations)])} />
    </div>
    <div class="wide">
      <Bars upright title={t('chart-stock')} bars={days.map((day) => [dayOf(day.date), day.ready])} />
    </div>
    <div><Bars title={t('chart-technicians')} bars={byTechnician} /></div>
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
