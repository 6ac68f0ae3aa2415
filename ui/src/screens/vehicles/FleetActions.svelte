<script lang="ts">
  import { announce } from '../../app.svelte';
  import ClosingList from '../../parts/ClosingList.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { FleetSummary } from '../../types';

  const { fleet, onrename }: { fleet: FleetSummary; onrename: (name: string) => void } = $props();
  /** Each holds the fleet as it was when the person began. */
  let renaming = $state<{ fleet: string; name: string }>();
  let closing = $state<string>();
  let removing = $state.raw<FleetSummary>();

  async function remove({ name }: FleetSummary): Promise<void> {
    announce(t('vehicles-removed', { count: await call('RemoveFromFleet', { fleet: name, placa: null }) }));
  }
</script>

<button class="compact" onclick={() => (closing = fleet.name)}>{t('closing-list')}</button>
<button class="compact quiet" onclick={() => (renaming = { fleet: fleet.name, name: fleet.name })}>
  {t('rename-fleet')}
</button>
<button class="compact quiet" onclick={() => (removing = fleet)}>{t('remove-fleet')}</button>

{#if closing}<ClosingList fleet={closing} onclose={() => (closing = undefined)} />{/if}
{#if renaming}
  {const names = $derived(renaming)}
  <Dialog
    title={t('rename-fleet')}
    action={t('save')}
    onsubmit={() => call('RenameFleet', names).then(() => onrename(names.name.trim()))}
    onclose={() => (renaming = undefined)}
  >
    <label class="field">{t('fleet')}<input maxlength="60" bind:value={renaming.name} /></label>
  </Dialog>
{/if}
{#if removing}
  {const chosen = $derived(removing)}
  <Dialog
    title={t('remove-fleet')}
    action={t('remove-fleet')}
    danger
    onsubmit={() => remove(chosen)}
    onclose={() => (removing = undefined)}
  >
    <p>{hint('remove-fleet', { count: chosen.vehicles, name: chosen.name })}</p>
  </Dialog>
{/if}
