<script lang="ts">
  import CameraOff from '@lucide/svelte/icons/camera-off';

  import { openRequest, place, takeFleet } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import ClosingList from '../../parts/ClosingList.svelte';
  import Excuse from '../../parts/Excuse.svelte';
  import MissingPhotos from '../../parts/MissingPhotos.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import { job } from './form.svelte';

  const fleets = new Live(() => call('ListFleets', {}));
  const day = new Live(() => call('GetDay', { fleet: place.fleet }));
  const names = $derived(fleets.value?.map(({ name }) => name).filter(Boolean) ?? []);
  const progress = $derived(day.value?.fleet);
  let dialog = $state<'excuse' | 'closing'>();

  /** A form that a list filled has nothing that would be lost. */
  function excused(placa: string): void {
    const { form, sources } = job.draft;
    const isListed = Object.keys(form).every((name) => name === 'placa' || sources[name] === 'fleet');
    if (form.placa === placa && isListed) job.clear();
  }
</script>

{#if names.length > 0 || day.value?.fitted}
  <section class="card stack" aria-label={t('day')}>
    {#if names.length > 0}
      <select aria-label={t('fleet-in-hand')} bind:value={() => (progress ? place.fleet : ''), takeFleet}>
        <option value="">{t('no-fleet')}</option>
        {#each names as name (name)}<option value={name}>{name}</option>{/each}
      </select>
    {/if}
    {#if progress}
      {const { vehicles, fitted, excused } = $derived(progress)}
      <div>
        <progress max={vehicles} value={fitted} aria-labelledby="fleet-progress"></progress>
        <p id="fleet-progress" class="small">
          <b>{t('fleet-progress', { fitted, vehicles })}</b>{excused
            ? ` · ${t('fleet-excused', { count: excused })}`
            : ''}
        </p>
      </div>
      <div class="row">
        <button class="compact" onclick={() => (dialog = 'excuse')}>{t('excuse')}</button>
        <button class="compact" onclick={() => (dialog = 'closing')}>{t('close-fleet')}</button>
      </div>
    {/if}
    {#if day.value?.fitted}
      <div>
        <p class="muted small">{t('fitted-today', { count: day.value.fitted })}</p>
        <div class="plates">
          {#each day.value.latest as { request, placa, state, lacks_photo } (request)}
            <button class="compact quiet" title={t(`installation-${state}`)} onclick={() => openRequest(request)}>
              <span class="mono">{placa}</span>
              {#if lacks_photo}<CameraOff size={14} role="img" aria-label={t('lacks-photo')} />{/if}
            </button>
          {/each}
        </div>
      </div>
    {/if}
  </section>
{/if}
<MissingPhotos />

{#if dialog === 'excuse'}
  <Excuse
    fleet={place.fleet}
    vehicle={job.draft.form.placa ?? ''}
    ondone={excused}
    onclose={() => (dialog = undefined)}
  />
{:else if dialog === 'closing'}
  <ClosingList fleet={place.fleet} onclose={() => (dialog = undefined)} />
{/if}

<style>
  section {
    gap: 0.5rem;
    padding: 0.8rem;
  }

  progress {
    margin-bottom: 0.3rem;
  }

  .plates {
    display: grid;
    grid-template-columns: 1fr 1fr;
  }

  .plates > button {
    justify-content: flex-start;
  }
</style>
