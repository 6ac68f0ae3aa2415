<script lang="ts">
  import { untrack } from 'svelte';

  import { announce, takeFleet, type Importing } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { number, t } from '../../text.svelte';
  import type { ColumnMeaning, FleetFix, FleetPreview } from '../../types';
  import ImportProblems from './ImportProblems.svelte';
  import ImportVehicles from './ImportVehicles.svelte';

  const RENAME_AFTER_MS = 400;
  /** These are most often the same for a whole fleet. Any other that vehicles lack is offered too. */
  const COMMON = ['proprietario_nome', 'proprietario_documento', 'uf', 'telefone'];
  const NEVER_COMMON = ['placa', 'renavam', 'chassi'];

  interface Props {
    /** It outlives the screen, so that no choice is lost by a look at another. */
    importing: Importing;
    onadd: () => void;
    onclose: () => void;
  }

  let { importing = $bindable(), onadd, onclose }: Props = $props();
  const task = new Task();
  const spec = new Live(() => call('GetForm', {}));
  const fields = $derived(spec.value?.fields.filter((field) => !field.label).map((field) => field.name) ?? []);
  const label = (name: string): string =>
    spec.value?.fields.find((field) => field.name === name)?.label ?? t(`field-${name}`);
  let preview = $state.raw<FleetPreview>();
  const lacked = $derived(preview?.lacks.map(([name]) => name) ?? []);
  const common = $derived(
    [...new Set([...COMMON, ...lacked, ...Object.keys(importing.choices.set)])].filter(
      (name) => fields.includes(name) && !NEVER_COMMON.includes(name),
    ),
  );
  let renaming: ReturnType<typeof setTimeout>;
  let reading = Promise.resolve();
  let stale = false;

  /** A choice made while the list is being read has it read once more. */
  function reread(): void {
    stale = true;
    if (task.busy) return;
    reading = task.run(async () => {
      while (stale) {
        stale = false;
        const { paths, choices, name } = $state.snapshot(importing);
        preview = await call('PreviewFleet', { paths, choices, name: name ?? null }).catch((thrown: unknown) => {
          if (!stale) throw thrown;
          return preview;
        });
      }
      importing.name ??= preview?.name;
      importing.choices.sheet ??= preview?.sheets[0] ?? null;
    });
  }

  /** A list is judged against the others, so its name matters. */
  function renamed(): void {
    clearTimeout(renaming);
    renaming = setTimeout(reread, RENAME_AFTER_MS);
  }

  function mend(fix: FleetFix): void {
    const isAnother = ({ row, unit, field }: FleetFix): boolean =>
      row !== fix.row || unit !== fix.unit || field !== fix.field;
    importing.choices.fixes = [...importing.choices.fixes.filter(isAnother), fix];
    reread();
  }

  function mean(column: number, meaning: string): void {
    importing.choices.meanings[column] = (meaning || null) as ColumnMeaning | null;
    reread();
  }

  function turnTo(sheet: string): void {
    Object.assign(importing.choices, { sheet, meanings: {}, fixes: [] });
    reread();
  }

  /** Leaving a field reads the list again, so a click on the button comes while that is under way. */
  async function finish(): Promise<void> {
    clearTimeout(renaming);
    const problemsSeen = preview?.problems ?? 0;
    await reading;
    if (!preview || preview.problems > problemsSeen) return;
    const { paths, choices, name = '' } = $state.snapshot(importing);
    await task.run(async () => {
      const { added, updated } = await call('ImportFleet', { paths, choices, name, skip_problems: problemsSeen > 0 });
      announce(t('fleet-imported', { added, updated }));
      takeFleet(name.trim().replaceAll(/\s+/g, ' '));
      onclose();
    });
  }

  $effect(() => {
    void importing.paths.length;
    untrack(reread);
  });
</script>

<div class="row">
  <h1 class="grow">{t('import-fleet')}</h1>
  <button class="quiet" onclick={onclose}>{t('back')}</button>
  <button onclick={onadd}>{t('add-files')}</button>
  {#if preview}
    <button class="primary" disabled={preview.vehicles === 0} aria-busy={task.busy} onclick={finish}>
      {t(preview.problems > 0 ? 'import-only' : 'import-all', { count: preview.vehicles })}
    </button>
  {/if}
</div>
{#if task.problem}
  <Note problem={task.problem} />
{:else if task.busy}
  <Note tone="wait" text={t('reading')} />
{:else if preview?.lacks_plate_column}
  <Note tone="warn" text={t('point-out-plates')} />
{:else if preview}
  {const { vehicles, ready, problems } = $derived(preview)}
  <Note
    tone={problems > 0 || ready < vehicles ? 'warn' : 'good'}
    text={t('fleet-ready', { vehicles, ready, problems })}
  />
{/if}
{#if preview}
  {const { lacks, crlvs, skipped, columns, sheets } = $derived(preview)}
  <div class="card stack">
    {#if lacks.length > 0}
      <p>{t('fleet-lacks')} <b>{lacks.map(([name, count]) => `${label(name)} (${number(count)})`).join(', ')}</b></p>
    {/if}
    {#if crlvs}
      <p>
        {t('fleet-crlvs', { read: crlvs.read, verified: crlvs.verified })}
        {crlvs.matched === null
          ? ''
          : t('fleet-matched', { matched: crlvs.matched, added: crlvs.read - crlvs.matched })}
      </p>
    {/if}
    {#if skipped.length > 0}
      <p>{t('files-skipped', { count: skipped.length })}: <span class="muted skipped">{skipped.join(' · ')}</span></p>
    {/if}
    {#if preview.has_tags || importing.choices.fitted}
      <label class="check">
        <input type="checkbox" bind:checked={importing.choices.fitted} onchange={reread} />{t('already-fitted')}
      </label>
      {#if importing.choices.fitted}<p><b>{t('crew-installations', { count: preview.installations })}</b></p>{/if}
    {/if}
    <div class="fields">
      <label class="field">{t('fleet')}<input bind:value={importing.name} oninput={renamed} /></label>
      {#each common as name (name)}
        <label class="field">
          <span>{label(name)}</span>
          <input
            autocomplete="off"
            placeholder={t('for-all')}
            bind:value={importing.choices.set[name]}
            onchange={reread}
          />
        </label>
      {/each}
    </div>
  </div>
  {#if columns.length > 0}
    <div class="card fields">
      {#if sheets.length > 1}
        <label class="field">
          {t('sheet')}
          <select value={importing.choices.sheet} onchange={(event) => turnTo(event.currentTarget.value)}>
            {#each sheets as sheet (sheet)}<option>{sheet}</option>{/each}
          </select>
        </label>
      {/if}
      {#each columns as { header, meaning, sample }, index (index)}
        {#if header || sample}
          <label class="field">
            <span>{t('column', { header: header || String(index + 1) })}</span>
            <select value={meaning ?? ''} onchange={(event) => mean(index, event.currentTarget.value)}>
              <option value="">{t('ignore-column')}</option>
              {#each ['own', 'fleet_number', 'tag', 'marca', ...fields] as option (option)}
                <option value={option}>{t(`field-${option}`)}</option>
              {/each}
            </select>
            <span class="small">{sample}</span>
          </label>
        {/if}
      {/each}
    </div>
  {/if}
  {#if preview.problems > 0}<ImportProblems {preview} onfix={mend} />{/if}
  {#if preview.vehicles > 0}<ImportVehicles {preview} {label} />{/if}
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(12rem, 1fr));
    align-items: start;
    gap: 0.7rem;
  }

  .stack {
    gap: 0.5rem;
  }

  label > span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .skipped {
    overflow-wrap: anywhere;
  }
</style>
