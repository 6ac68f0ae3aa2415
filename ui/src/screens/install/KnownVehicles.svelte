<script lang="ts">
  import { place } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import { call } from '../../shell';
  import { ownColumns, t } from '../../text.svelte';
  import type { VehicleView } from '../../types';
  import { job } from './form.svelte';

  const MOST = 5;

  /** The field that the suggestions are for. */
  const { input }: { input: HTMLInputElement } = $props();
  const { form, sources } = $derived(job.draft);
  /** Only a plate that is being typed into an empty form is looked up. */
  const text = $derived(sources.placa || form.renavam ? '' : (form.placa ?? ''));
  const matches = new Live(() => call('Search', { text }));
  const found = $derived(text ? (matches.value?.vehicles ?? []) : []);
  const isInHand = ({ fleets }: VehicleView): number => Number(fleets.includes(place.fleet));
  const vehicles = $derived(found.toSorted((a, b) => isInHand(b) - isInHand(a)).slice(0, MOST));
  let list = $state<HTMLElement>();

  /** Enter goes on to the confirmation, as it does in any other field. */
  async function take(vehicle: VehicleView | null, goesOn: boolean): Promise<void> {
    const field = input;
    if (vehicle) await job.fill(vehicle.form, 'fleet');
    field.focus();
    if (goesOn) field.form?.requestSubmit();
  }

  function move(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !list) return;
    event.preventDefault();
    const stops: HTMLElement[] = [input, ...list.querySelectorAll('button')];
    stops[stops.indexOf(event.currentTarget as HTMLElement) + step]?.focus();
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !text) return move(event);
    event.preventDefault();
    void call('FindVehicle', { text, fleet: place.fleet }).then((vehicle) => take(vehicle, true));
  }

  $effect(() => {
    const field = input;
    field.addEventListener('keydown', press);
    return () => field.removeEventListener('keydown', press);
  });
</script>

{#if vehicles.length > 0}
  <div bind:this={list} class="card" role="group" aria-label={t('known-vehicles')}>
    {#each vehicles as vehicle, index (index)}
      {const { placa, marca_modelo, proprietario_nome } = $derived(vehicle.form)}
      <button type="button" class="quiet" onkeydown={move} onclick={({ detail }) => take(vehicle, detail === 0)}>
        <b class="mono">{placa}</b>
        <span class="muted small">
          {[ownColumns(vehicle.own.slice(0, 1)), marca_modelo, proprietario_nome].filter(Boolean).join(' · ')}
        </span>
      </button>
    {/each}
    {#if found.length > MOST}<p class="muted small">{t('more-matches')}</p>{/if}
  </div>
{/if}

<style>
  div {
    position: absolute;
    z-index: 1;
    display: none;
    width: 26rem;
    margin-top: 0.3rem;
    padding: 0.3rem;
    box-shadow: var(--shadow);
  }

  :global(:focus-within) > div,
  div:hover {
    display: grid;
  }

  button {
    justify-content: flex-start;
    min-width: 0;
    outline-offset: -2px;
  }

  b {
    flex: none;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  p {
    padding: 0.3rem 0.9rem;
  }
</style>
