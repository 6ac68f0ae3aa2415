<script lang="ts">
  import { getStatus, announce, go, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Excuse from '../../parts/Excuse.svelte';
  import Note from '../../parts/Note.svelte';
  import RowIcon from '../../parts/RowIcon.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { Rows } from '../../rows.svelte';
  import { call } from '../../shell';
  import { hint, ownColumns, t } from '../../text.svelte';
  import { TAG_TONES } from '../../tones';
  import type { Purpose, TagView, VehicleView } from '../../types';
  import { job, type Form } from '../install/form.svelte';
  import EditVehicle from './EditVehicle.svelte';
  import SoldOrReplated from './SoldOrReplated.svelte';

  const NEXT = { new: 'screen-install', correction: 'action-correct', replacement: 'replace-tag' };

  /** `fleet` is the list that is shown. With none, a vehicle is edited in the list that last told of it. */
  const { vehicles, tags = [], fleet }: { vehicles: VehicleView[]; tags?: TagView[]; fleet?: string } = $props();
  const all: VehicleView[] = $derived([
    ...vehicles,
    ...tags.map((tag) => ({
      form: (tag.placa ? { placa: tag.placa } : {}) as Form,
      tags: [tag],
      fleets: [],
      next: null,
      own: [],
      unfitted: null,
      fitted_by_station: null,
    })),
  ]);
  const rows = new Rows(
    () => all,
    ({ form }) => form.placa ?? '',
  );
  const status = getStatus();
  const task = new Task();
  let editing = $state.raw<{ fleet: string; listed: Form }>();
  let excusing = $state.raw<{ fleet: string; vehicle: string }>();
  let changed = $state.raw<{ tid: string; form: Form }>();
  let removing = $state.raw<{ fleet: string; placa: string }>();

  async function install(purpose: Purpose, form: Form): Promise<void> {
    if (purpose.is === 'correction') job.begin(purpose, (await call('GetRequest', { id: purpose.request })).form);
    else job.begin(purpose, form, 'fleet');
    go('install');
  }

  async function edit(fleet: string, placa: string): Promise<void> {
    editing = { fleet, listed: await call('GetListedVehicle', { fleet, placa }) };
  }
</script>

{#if task.problem}<Note problem={task.problem} />{/if}
<div class="card">
  <table>
    <thead>
      <tr>
        <th>{t('field-placa')}</th><th>{t('vehicle')}</th><th>{t('tag')}</th><th>
          <span class="unseen">{t('actions')}</span>
        </th>
      </tr>
    </thead>
    <tbody>
      {#each rows.shown as { form, tags, fleets, next, own, unfitted, fitted_by_station }, index (index)}
        {const placa = $derived(form.placa ?? '')}
        {const list = $derived(fleets.find((name) => fleet === undefined || name === fleet))}
        <tr>
          <td class="tight"><b class="mono">{form.placa}</b></td>
          <td>
            {form.marca_modelo}{#if form.marca_modelo}<br />{/if}<span class="muted small">
              {[ownColumns(own), form.proprietario_nome, ...fleets.filter((name) => name !== fleet)]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </td>
          <td class={{ tight: !unfitted }}>
            {#if unfitted}<p class="small">{t('excuse')}: {unfitted}</p>{/if}
            {#if fitted_by_station}<Badge tone="wait" text={t('fitted-by-station', { name: fitted_by_station })} />{/if}
            {#each tags as { tid, state, request } (tid)}
              <p>
                <button
                  class="compact quiet"
                  title={t('history')}
                  disabled={request === null}
                  onclick={() => (place.request = request ?? undefined)}
                >
                  <TagId {tid} />
                </button>
                <Badge tone={TAG_TONES[state]} text={t(`tag-${state}`)} />
              </p>
            {/each}
          </td>
          <td class="tight">
            {#if next && (next.is === 'correction' || !status().supervises_only)}
              <button class="compact" onclick={() => task.run(() => install(next, form))}>{t(NEXT[next.is])}</button>
            {/if}
            {#if next?.is === 'replacement' && !status().supervises_only}
              <button class="compact quiet" onclick={() => (changed = { tid: next.tid, form })}>
                {t('sold-or-replated')}
              </button>
            {:else if list && unfitted}
              <button
                class="compact quiet"
                onclick={() => task.run(() => call('ExcuseVehicle', { fleet: list, placa, reason: null }))}
              >
                {t('unexcuse')}
              </button>
            {:else if list && next}
              <button class="compact quiet" onclick={() => (excusing = { fleet: list, vehicle: placa })}>
                {t('excuse')}
              </button>
            {/if}
            {#if list}
              {const words = $derived(t('edit-vehicle', { name: placa }))}
              <button
                class="compact quiet"
                aria-label={words}
                title={words}
                onclick={() => task.run(() => edit(list, placa))}
              >
                <RowIcon name="edit" size={15} />
              </button>
            {/if}
            {#if list !== undefined}
              {const words = $derived(t('remove-vehicle', { name: placa }))}
              <button
                class="compact quiet"
                aria-label={words}
                title={words}
                onclick={() => (removing = { fleet: list, placa })}
              >
                <RowIcon name="remove" size={15} />
              </button>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

{#if excusing}<Excuse {...excusing} onclose={() => (excusing = undefined)} />{/if}
{#if changed}<SoldOrReplated {...changed} onclose={() => (changed = undefined)} />{/if}
{#if editing}<EditVehicle {...editing} onclose={() => (editing = undefined)} />{/if}
{#if removing}
  {const chosen = $derived(removing)}
  <Dialog
    title={t('remove-vehicle', { name: chosen.placa })}
    action={t('forget')}
    danger
    onsubmit={async () => announce(t('vehicles-removed', { count: await call('RemoveFromFleet', chosen) }))}
    onclose={() => (removing = undefined)}
  >
    <p><b>{chosen.fleet}</b></p>
    <p>{hint('remove-vehicle')}</p>
  </Dialog>
{/if}

<style>
  .tight > button {
    vertical-align: middle;
  }
</style>
