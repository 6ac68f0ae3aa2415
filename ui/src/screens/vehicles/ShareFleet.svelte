<script lang="ts">
  import { announce } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';

  const { fleet, onclose }: { fleet: string; onclose: () => void } = $props();
  const peers = new Live(() => call('ListPeers', {}));
  const stations = $derived(peers.value?.stations ?? []);
  const sharing = $derived(stations.filter(({ fleets }) => fleets.includes(fleet)));
  const others = $derived(stations.filter((station) => !sharing.includes(station)));
  let chosen = $state<string>();
  const name = $derived(chosen ?? others[0]?.name ?? '');

  async function share(name: string): Promise<void> {
    await call('ShareFleet', { fleet, with: name });
    announce(t('fleet-shared', { names: name }));
  }
</script>

<Dialog title={t('share-fleet')} action={t('share-fleet')} ready={!!name} onsubmit={() => share(name)} {onclose}>
  <p class="muted">{hint('share-fleet')}</p>
  {#if sharing.length > 0}<p>{t('fleet-shared', { names: sharing.map(({ name }) => name).join(', ') })}</p>{/if}
  {#if others.length > 0}
    <label class="field">
      {t('station')}
      <select bind:value={() => name, (name) => (chosen = name)}>
        {#each others as { name } (name)}<option value={name}>{name}</option>{/each}
      </select>
    </label>
  {/if}
</Dialog>
