<script lang="ts">
  import { announce, getStatus } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import MissingPhotos from '../../parts/MissingPhotos.svelte';
  import Note from '../../parts/Note.svelte';
  import Tabs from '../../parts/Tabs.svelte';
  import { call, control, pickDestination } from '../../shell';
  import { t } from '../../text.svelte';
  import type { ReportRows } from '../../types';
  import Charts from './Charts.svelte';
  import Conflicts from './Conflicts.svelte';
  import ReviewList from './ReviewList.svelte';
  import Stations from './Stations.svelte';

  const PARTS = { list: ReviewList, conflicts: Conflicts, stations: Stations, charts: Charts };
  type Part = keyof typeof PARTS;

  const status = getStatus();
  const task = new Task();
  let part = $state<Part>('list');
  const View = $derived(PARTS[part]);
  const hub = $derived(status().hub);
  let period = $state<{ from: string; to: string; rows: ReportRows }>();

  function beginReport(): void {
    // Sweden writes dates as date fields want them.
    const today = new Intl.DateTimeFormat('sv').format();
    period = { from: `${today.slice(0, 8)}01`, to: today, rows: 'installations' };
  }

  async function saveReport({ from, to, rows }: NonNullable<typeof period>): Promise<void> {
    const file = await pickDestination(`ivce-${from}-${to}`, 'xlsx', 'csv');
    if (file) await call('SaveReport', { from, to, rows, file }).then(() => announce(t('saved')));
  }
</script>

<div class="row">
  <h1 class="grow">{t('screen-review')}</h1>
  {#if status().environment === 'treinamento'}
    <button class="quiet" disabled={task.busy} onclick={() => task.run(() => control({ control: 'sample_week' }))}>
      {t(task.busy ? 'working' : 'sample-week')}
    </button>
  {/if}
  <button class="quiet" onclick={beginReport}>{t('report')}</button>
  <Tabs
    names={(hub?.supervises ? Object.keys(PARTS) : ['list', 'charts']) as Part[]}
    value={part}
    label={(name) => t(`review-${name}`)}
    onchange={(name) => (part = name)}
  />
</div>
{#if task.problem}<Note problem={task.problem} />{/if}
{#if hub?.conflicts && part !== 'conflicts'}
  <Note tone="warn" text={t('conflicts', { count: hub.conflicts })}>
    <button class="compact" onclick={() => (part = 'conflicts')}>{t('see-conflicts')}</button>
  </Note>
{/if}
<MissingPhotos />
<View />

{#if period}
  {const chosen = $derived(period)}
  <Dialog
    title={t('report')}
    action={t('choose-file')}
    onsubmit={() => saveReport(chosen)}
    onclose={() => (period = undefined)}
  >
    <label class="field">{t('from-day')}<input type="date" required bind:value={period.from} /></label>
    <label class="field">{t('to-day')}<input type="date" required bind:value={period.to} /></label>
    <label class="field">
      {t('report-rows')}
      <select bind:value={period.rows}>
        {#each ['installations', 'requests'] as rows (rows)}<option value={rows}>{t(`rows-${rows}`)}</option>{/each}
      </select>
    </label>
  </Dialog>
{/if}
