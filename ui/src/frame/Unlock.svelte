<script lang="ts">
  import { getStatus, place } from '../app.svelte';
  import Dialog from '../parts/Dialog.svelte';
  import Note from '../parts/Note.svelte';
  import { call } from '../shell';
  import { t } from '../text.svelte';

  const status = getStatus();
  const key = $derived(status().key);
  const card = $derived(key.state === 'needs_pin' ? key : undefined);
  let secret = $state('');
  let lastTry = $state(false);

  async function unlock(): Promise<void> {
    // The field is emptied first, so a second Enter cannot offer the same wrong PIN again.
    const offer = { secret, typed: true, last_try: lastTry };
    [secret, lastTry] = ['', false];
    await call('UnlockKey', offer);
  }
</script>

<Dialog
  title={t('unlock-title')}
  action={t('unlock')}
  ready={key.state !== 'unavailable' && (secret !== '' || !!card?.pin_pad) && (card?.pin !== 'final_try' || lastTry)}
  onsubmit={unlock}
  onclose={() => (place.unlocking = false)}
>
  <p class="muted">{key.certificate?.holder}</p>
  {#if key.state === 'unavailable'}
    <Note problem={key.problem} tone="wait" />
  {:else if card?.pin_pad}
    <p>{t('pin-pad')}</p>
  {:else}
    <label class="field">
      {t(key.is_card ? 'pin' : 'certificate-password')}
      <input type="password" autocomplete="off" bind:value={secret} />
    </label>
  {/if}
  {#if card?.pin === 'final_try'}
    <Note text={t('pin-last-try')} />
    <label class="check"><input type="checkbox" bind:checked={lastTry} />{t('sure-of-pin')}</label>
  {:else if card?.pin === 'count_low'}
    <Note text={t('pin-count-low')} tone="warn" />
  {/if}
</Dialog>
