<script lang="ts">
  import { Live } from '../live.svelte';
  import { call } from '../shell';
  import { t } from '../text.svelte';
  import type { Fitted } from '../types';
  import Dialog from './Dialog.svelte';
  import Note from './Note.svelte';
  import Pager, { PAGE_SIZE } from './Pager.svelte';
  import Proof from './Proof.svelte';

  let offset = $state(0);
  let isListing = $state(false);
  let chosen = $state.raw<Fitted>();
  const missing = new Live(() => call('ListMissingPhotos', { page: { offset, limit: isListing ? PAGE_SIZE : 0 } }));
  const count = $derived(missing.value?.total ?? 0);
</script>

{#if count > 0}
  <Note tone="warn" text={t('missing-photos', { count })}>
    <button class="compact" onclick={() => (isListing = true)}>{t('see-them')}</button>
  </Note>
{/if}
{#if isListing}
  <Dialog title={t('missing-photos', { count })} action={t('close')} onclose={() => (isListing = false)}>
    <div class="row">
      {#each missing.value?.installations ?? [] as installation (installation.tid)}
        <button type="button" class="mono" onclick={() => (chosen = installation)}>{installation.placa}</button>
      {/each}
    </div>
    <Pager bind:offset total={count} />
  </Dialog>
{/if}
{#if chosen}<Proof tid={chosen.tid} placa={chosen.placa} onclose={() => (chosen = undefined)} />{/if}
