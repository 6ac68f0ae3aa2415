<script lang="ts">
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickDestination } from '../../shell';
  import { explain, moment, t, today } from '../../text.svelte';
  import type { Report, ReportRows } from '../../types';

  const { onclose }: { onclose: () => void } = $props();
  const wanted = $state({ from: `${today().slice(0, 8)}01`, to: today(), rows: 'installations' as ReportRows });
  let saved = $state.raw<Report>();

  async function save(): Promise<void> {
    const file = await pickDestination(`ivce-${wanted.from}-${wanted.to}`, 'xlsx', 'csv');
    if (file) saved = await call('SaveReport', { ...wanted, station: null, file });
  }
</script>

{#if saved}
  <Dialog title={t('report-saved')} action={t('close')} {onclose}>
    {#if saved.partial}<Note tone="warn" text="{t('only-this-station')} {explain(saved.partial)[0]}" />{/if}
    <p>{t('report-rows-saved', { count: saved.count })}</p>
    {#each saved.covers as { station, until }, index (index)}
      <p class="muted small">
        {t('report-covers-station', { name: station, until: until ? moment(until) : t('never-heard') })}
      </p>
    {/each}
  </Dialog>
{:else}
  <Dialog title={t('report')} action={t('choose-file')} onsubmit={save} {onclose}>
    <label class="field">{t('from-day')}<input type="date" required bind:value={wanted.from} /></label>
    <label class="field">{t('to-day')}<input type="date" required bind:value={wanted.to} /></label>
    <label class="field">
      {t('report-rows')}
      <select bind:value={wanted.rows}>
        {#each ['installations', 'totals', 'requests'] as rows (rows)}<option value={rows}>
            {t(`rows-${rows}`)}
          </option>{/each}
      </select>
    </label>
  </Dialog>
{/if}
