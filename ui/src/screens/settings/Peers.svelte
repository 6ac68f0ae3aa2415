<script lang="ts">
  import { announce } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickDestination, pickFile } from '../../shell';
  import { hint, relative, t } from '../../text.svelte';

  const pairings = new Live(() => call('ListPeers', {}));
  const task = new Task();
  let pairing = $state<{ path: string; name: string }>();
  let revoking = $state<string>();

  async function saveCard(): Promise<void> {
    const file = await pickDestination(t('card-file'), 'json');
    if (file) await call('SaveStationCard', { file }).then(() => announce(t('saved')));
  }

  async function pickCard(): Promise<void> {
    const path = await pickFile('json');
    if (path) pairing = { path, name: '' };
  }
</script>

<div>
  <h2>{t('pouch')}</h2>
  <p class="muted">{hint('pouch')}</p>
</div>
{#each pairings.value?.stations ?? [] as peer (peer.fingerprint)}
  {const { name, is_chosen, handed, tags_in_transit: tags, heard_at } = $derived(peer)}
  <div class="row option">
    <p class="grow">
      <b>{name}</b> <span class="mono muted small">{peer.fingerprint}</span><br />
      <span class="muted small">
        {heard_at ? t('peer-heard', { when: relative(heard_at) }) : t('peer-unheard')} · {t('peer-waiting', {
          handed,
          tags,
        })}
      </span>
    </p>
    {#if peer.is_receiver}<Badge tone="good" text={t('peer-is-receiver')} />{/if}
    {#if is_chosen || !peer.is_receiver}
      <button
        class="compact quiet"
        onclick={() => task.run(() => call('ChooseReceiver', { name: is_chosen ? null : name }))}
      >
        {t(is_chosen ? 'stop-handing' : 'hand-to')}
      </button>
    {/if}
    <button class="compact quiet" onclick={() => (revoking = name)}>{t('revoke-peer')}</button>
  </div>
{/each}
{#if task.problem}<Note problem={task.problem} />{/if}
<div class="row">
  <button onclick={() => task.run(saveCard)}>{t('save-card')}</button>
  <button onclick={() => task.run(pickCard)}>{t('pair')}</button>
  {#if pairings.value?.fingerprint}
    <span class="muted small">{t('fingerprint-is', { fingerprint: pairings.value.fingerprint })}</span>
  {/if}
</div>

{#if pairing}
  {const card = $derived(pairing)}
  <Dialog
    title={t('pair')}
    action={t('pair-action')}
    ready={!!pairing.name.trim()}
    onsubmit={() => call('TrustStation', card)}
    onclose={() => (pairing = undefined)}
  >
    <p>{hint('pair')}</p>
    <label class="field">{t('peer-name')}<input maxlength="60" bind:value={pairing.name} /></label>
  </Dialog>
{/if}
{#if revoking}
  {const name = $derived(revoking)}
  <Dialog
    title={t('revoke-peer')}
    action={t('revoke-peer')}
    danger
    onsubmit={() => call('RevokeStation', { name })}
    onclose={() => (revoking = undefined)}
  >
    <p>{hint('revoke-peer', { name })}</p>
  </Dialog>
{/if}
