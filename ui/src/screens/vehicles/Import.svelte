<script lang="ts">
  import { onMount } from 'svelte';

  import { announce, getStatus } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { explain, number, t } from '../../text.svelte';
  import type { ColumnMeaning, Field, FleetChoices, FleetPreview } from '../../types';
  import VehicleTable from './VehicleTable.svelte';

  const RENAME_AFTER_MS = 400;

  const { paths, onclose }: { paths: string[]; onclose: (fleet?: string) => void } = $props();
  const status = getStatus();
  const task = new Task();
  const choices = $state<FleetChoices>({ sheet: null, meanings: {}, fixes: [] });
  let preview = $state.raw<FleetPreview>();
  let meanings = $state.raw<ColumnMeaning[]>([]);
  let name = $state<string>();
  let renaming: ReturnType<typeof setTimeout>;
  let stale = false;

  /** A choice made while the list is being read has it read once more. */
  function reread(): void {
    stale = true;
    void task.run(async () => {
      while (stale) {
        stale = false;
        preview = await call('PreviewFleet', { paths, choices, name: name ?? null });
      }
      name ??= preview?.name;
      choices.sheet ??= preview?.sheets[0] ?? null;
    });
  }

  /** A list is judged against the others, so its name matters. */
  function renamed(): void {
    clearTimeout(renaming);
    renaming = setTimeout(reread, RENAME_AFTER_MS);
  }

  function fix(row: number, field: Field, text: string): void {
    choices.fixes = [
      ...choices.fixes.filter((other) => other.row !== row || other.field !== field),
      { row, field, text },
    ];
    reread();
  }

  function mean(column: number, meaning: string): void {
    choices.meanings[column] = (meaning || null) as ColumnMeaning | null;
    reread();
  }

  function turnTo(sheet: string): void {
    Object.assign(choices, { sheet, meanings: {}, fixes: [] });
    reread();
  }

  async function finish(): Promise<void> {
    clearTimeout(renaming);
    const order = { paths, choices, name: name ?? '', skip_problems: !!preview?.problems };
    const { added, updated } = await call('ImportFleet', order);
    announce(t('fleet-imported', { added, updated }));
    onclose(name?.trim());
  }

  onMount(() => {
    reread();
    void call('GetForm', {}).then(({ fields }) => {
      meanings = ['marca', ...fields.filter((field) => !field.label).map((field) => field.name as Field)];
    });
  });
</script>

<div class="row">
  <h1 class="grow">{t('import-fleet')}</h1>
  <button class="quiet" onclick={() => onclose()}>{t('back')}</button>
  {#if preview}
    <button class="primary" disabled={task.busy || preview.vehicles === 0} onclick={() => task.run(finish)}>
      {t(preview.problems > 0 ? 'import-only' : 'import-all', { count: preview.vehicles })}
    </button>
  {/if}
</div>
{#if task.problem}
  <Note problem={task.problem} />
{:else if task.busy}
  <Note tone="wait" text={t('reading', { done: number(status().progress ?? 0) })} />
{:else if preview}
  <Note
    tone={preview.problems > 0 ? 'warn' : 'good'}
    text={t('fleet-counts', { vehicles: preview.vehicles, problems: preview.problems })}
  />
  {#if preview.verified !== null}<p>
      {t('fleet-verified', { count: preview.verified, vehicles: preview.vehicles })}
    </p>{/if}
  {#if preview.skipped.length > 0}
    <details class="small">
      <summary>{t('files-skipped', { count: preview.skipped.length })}</summary>
      <p class="muted">{preview.skipped.join(' · ')}</p>
    </details>
  {/if}
{/if}
{#if preview}
  <div class="card columns">
    <label class="field">{t('fleet')}<input bind:value={name} oninput={renamed} /></label>
    {#if preview.sheets.length > 1}
      <label class="field">
        {t('sheet')}
        <select value={choices.sheet} onchange={(event) => turnTo(event.currentTarget.value)}>
          {#each preview.sheets as sheet (sheet)}<option>{sheet}</option>{/each}
        </select>
      </label>
    {/if}
    {#each preview.columns as { header, meaning, sample }, index (index)}
      <label class="field">
        <span>{t('column', { header })}</span>
        <select value={meaning ?? ''} onchange={(event) => mean(index, event.currentTarget.value)}>
          <option value="">{t('ignore-column')}</option>
          {#each meanings as option (option)}<option value={option}>{t(`field-${option}`)}</option>{/each}
        </select>
        <span class="small">{sample}</span>
      </label>
    {/each}
  </div>
  {#if preview.problems > 0}
    <div class="card">
      <table>
        <thead>
          <tr>
            <th>{t('where')}</th><th>{t('problem')}</th><th>
              {t('mend')}{preview.first_problems.some(({ field }) => field?.endsWith('_kg'))
                ? ` ${t('in-tonnes')}`
                : ''}
            </th>
          </tr>
        </thead>
        <tbody>
          {#each preview.first_problems as { row, column, field, text, problem } (`${row} ${field} ${column}`)}
            <tr>
              <td class="tight">{t('row', { row: String(row) })}<br /><span class="muted small">{column}</span></td>
              <td>{explain(problem).join(' ')}</td>
              <td class="mend">
                {#if field}
                  <input
                    aria-label="{t(`field-${field}`)}, {t('row', { row: String(row) })}"
                    value={text}
                    onchange={(event) => fix(row, field, event.currentTarget.value)}
                  />
                {/if}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  {:else}
    <VehicleTable
      vehicles={preview.first_vehicles.slice(0, 20).map((form) => ({ form, tags: [], fleets: [], next: null }))}
    />
  {/if}
{/if}

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(12rem, 1fr));
    align-items: start;
    gap: 0.7rem;
  }

  label > span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .mend {
    width: 16rem;
  }
</style>
