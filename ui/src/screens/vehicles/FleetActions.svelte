<script lang="ts">
  import { announce, getStatus } from '../../app.svelte';
  import ClosingList from '../../parts/ClosingList.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { FleetSummary } from '../../types';
  import ShareFleet from './ShareFleet.svelte';

  const { fleet, onrename }: { fleet: FleetSummary; onrename: (name: string) => void } = $props();
  const status = getStatus();
  /** Each holds the fleet as it was when the person began. */
  let renaming = $state<{ fleet: string; name: string }>();
  let closing = $state<string>();
  let sharing = $state<string>();
  let removing = $state.raw<FleetSummary>();

  async function remove({ name }: FleetSummary): Promise<void> {
    announce(t('vehicles-removed', { count: await call('RemoveFromFleet', { fleet: name, placa: null }) }));
  }
</script>

<button class="compact" onclick={() => (closing = fleet.name)}>{t('closing-list')}</button>
{#if status().has_peers}
  <button class="compact quiet" onclick={() => (sharing = fleet.name)}>{t('share-fleet')}</button>
{/if}
<button class="compact quiet" onclick={() => (renaming = { fleet: fleet.name, name: fleet.name })}>
  {t('rename-fleet')}
</button>
<button class="compact quiet" onclick={() => (removing = fleet)}>{t('remove-fleet')}</button>

{#if closing}<ClosingList fleet={closing} onclose={() => (closing = undefined)} />{/if}
{#if sharing}<ShareFleet fleet={sharing} onclose={() => (sharing = undefined)} />{/if}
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
