<script lang="ts">
  import { announce, getStatus } from '../app.svelte';
  import { Live, Task } from '../live.svelte';
  import { call, fileNameOf, pickDestination, POUCH_EXTENSION } from '../shell';
  import { hint, t, today } from '../text.svelte';
  import type { PouchSent } from '../types';
  import Dialog from './Dialog.svelte';
  import Note from './Note.svelte';
  import PassTags from './PassTags.svelte';
  import PouchSummary from './PouchSummary.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const status = getStatus();
  const peers = new Live(() => call('ListPeers', {}));
  const task = new Task();
  let chosen = $state<string>();
  const to = $derived(chosen ?? status().hands_to ?? peers.value?.stations[0]?.name ?? '');
  let count = $state<number | null>(0);
  let tids = $state<string[]>([]);
  let isPassing = $state(false);
  let sent = $state.raw<PouchSent>();

  async function send(): Promise<void> {
    const day = today();
    const file = await pickDestination(t('pouch-file', { name: fileNameOf(to), day }), POUCH_EXTENSION);
    const tags = isPassing ? { tids, count: 0 } : { tids: [], count: count ?? 0 };
    if (file) sent = await call('SendPouch', { to, file, tags });
  }

  async function savePackingList({ to }: PouchSent): Promise<void> {
    const file = await pickDestination(t('packing-file', { name: fileNameOf(to) }), 'pdf');
    if (file) await call('SavePackingList', { to, file }).then(() => announce(t('saved')));
  }
</script>

{#if sent}
  {const done = $derived(sent)}
  {const { requests, repeated, outcomes, tags, pictures, vehicles, kept } = $derived(done)}
  <Dialog title={t('pouch-sent-to', { name: done.to })} action={t('close')} {onclose}>
    <PouchSummary counts={{ requests, repeated, outcomes, tags, pictures, vehicles, kept }} />
    {#if done.has_more}<Note tone="warn" text={t('pouch-has-more')} />{/if}
    <p class="muted">{hint('pouch-sent-to')}</p>
    {#if task.problem}<Note problem={task.problem} />{/if}
    {#if tags > 0}
      <p><button type="button" onclick={() => task.run(() => savePackingList(done))}>{t('packing-list')}</button></p>
    {/if}
  </Dialog>
{:else}
  <Dialog title={t('send-pouch')} action={t('choose-file')} ready={!!to} onsubmit={send} {onclose}>
    <p class="muted">{hint('send-pouch')}</p>
    <label class="field">
      {t('pouch-to')}
      <select bind:value={() => to, (name) => (chosen = name)}>
        {#each peers.value?.stations ?? [] as { name } (name)}<option value={name}>{name}</option>{/each}
      </select>
    </label>
    {#if isPassing}
      <PassTags bind:tids />
    {:else if status().stock.ready > 0}
      <label class="field">
        {t('tags-to-send')}<input type="number" min="0" max={status().stock.ready} bind:value={count} />
      </label>
      <p><button type="button" class="compact" onclick={() => (isPassing = true)}>{t('pass-tags')}</button></p>
    {/if}
  </Dialog>
{/if}
