<script lang="ts">
  import { announce, importFiles, isDialogOpen, place, takeFleet } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Empty from '../../parts/Empty.svelte';
  import Note from '../../parts/Note.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import Pending from '../../parts/Pending.svelte';
  import Tabs from '../../parts/Tabs.svelte';
  import { call, onDrop, pickFiles, pickFolder, pickDestination } from '../../shell';
  import { number, t } from '../../text.svelte';
  import { DOCUMENT_EXTENSIONS } from '../install/crlv.svelte';
  import Elsewhere from './Elsewhere.svelte';
  import FleetActions from './FleetActions.svelte';
  import Import from './Import.svelte';
  import VehicleTable from './VehicleTable.svelte';

  let text = $state('');
  let chosen = $derived(place.fleet || undefined);
  let shown = $state<'missing' | 'fitted'>('missing');
  let offset = $state(0);
  const task = new Task();
  const fleets = new Live(() => call('ListFleets', {}));
  const fleet = $derived(fleets.value?.find(({ name }) => name === chosen) ?? fleets.value?.at(-1));
  const counts = $derived({ fitted: fleet?.fitted ?? 0, missing: (fleet?.vehicles ?? 0) - (fleet?.fitted ?? 0) });
  const matches = new Live(() => call('Search', { text }));
  const vehicles = new Live(() =>
    call('ListVehicles', { fleet: fleet?.name ?? '', fitted: shown === 'fitted', page: { offset, limit: PAGE_SIZE } }),
  );

  function begin(paths: string[] | string | null): void {
    if (paths) importFiles([paths].flat());
  }

  const pick = (): Promise<void> =>
    pickFiles('xlsx', 'xls', 'ods', 'csv', 'txt', 'zip', ...DOCUMENT_EXTENSIONS).then(begin);

  function choose(name: string): void {
    if (name) takeFleet(name);
    [chosen, offset] = [name, 0];
  }

  async function saveTemplate(): Promise<void> {
    const file = await pickDestination(t('template-file'), 'xlsx', 'csv');
    if (file) await call('SaveFleetTemplate', { file }).then(() => announce(t('saved')));
  }

  $effect(() => onDrop((paths) => isDialogOpen() || begin(paths)));
</script>

{#if place.importing}
  {#key place.importing}
    <Import bind:importing={place.importing} onadd={pick} onclose={() => (place.importing = undefined)} />
  {/key}
{:else}
  <div class="row">
    <h1 class="grow">{t('screen-vehicles')}</h1>
    <button class="quiet" onclick={() => task.run(saveTemplate)}>{t('save-template')}</button>
    <button class="quiet" onclick={() => pickFolder().then(begin)}>{t('import-folder')}</button>
    <button class="primary" onclick={pick}>
      {t('import-fleet')}
    </button>
  </div>
  {#if task.problem}<Note problem={task.problem} />{/if}
  <input
    type="search"
    aria-label={t('search')}
    placeholder={t('search')}
    bind:value={text}
    {@attach (box) => box.focus()}
  />
  {#if text.trim()}
    <Pending live={matches} />
    {#if matches.value}
      {const { vehicles, tags, elsewhere, more } = $derived(matches.value)}
      {#if vehicles.length + tags.length > 0}<VehicleTable {vehicles} {tags} />{/if}
      {#if elsewhere.length > 0}<Elsewhere tags={elsewhere} />{/if}
      {#if more}<p class="muted">{t('more-matches')}</p>{/if}
      {#if vehicles.length + tags.length + elsewhere.length === 0}<Empty message="nothing-found" />{/if}
    {/if}
  {:else if fleet}
    <div class="row">
      <select aria-label={t('fleet')} bind:value={() => fleet.name, choose}>
        {#each fleets.value ?? [] as { name } (name)}<option value={name}>{name || t('no-fleet')}</option>{/each}
      </select>
      <Tabs
        names={['missing', 'fitted'] as const}
        value={shown}
        label={(name) => `${t(`fleet-${name}`)} · ${number(counts[name])}`}
        onchange={(name) => ([shown, offset] = [name, 0])}
      />
      <span class="grow"></span>
      {#if fleet.name}<FleetActions {fleet} onrename={choose} />{/if}
    </div>
    <Pending live={vehicles} />
    {#if vehicles.value?.length}
      <VehicleTable vehicles={vehicles.value} fleet={fleet.name} />
    {:else if vehicles.value}
      <Empty message="none-{shown}" />
    {/if}
    <Pager bind:offset total={counts[shown]} />
  {:else if fleets.value}
    <Empty message="no-vehicles" />
  {:else}
    <Pending live={fleets} />
  {/if}
{/if}

<style>
  .row > select {
    width: 20rem;
  }
</style>
