<script lang="ts">
  import { go } from '../app.svelte';
  import Dialog from '../parts/Dialog.svelte';
  import { call, leave, onClosing } from '../shell';
  import { hint, t } from '../text.svelte';

  const { open }: { open: number } = $props();
  let asking = $state(false);

  void onClosing(() => (asking = true));

  async function keepSending(): Promise<void> {
    // Unseen, the programmer must not go on transmitting, nor anyone stay signed in.
    go('queue');
    await call('SignOut', {});
    await leave(true);
  }
</script>

{#if asking}
  <Dialog
    title={t('closing', { count: open })}
    action={t('keep-sending')}
    onsubmit={keepSending}
    onclose={() => (asking = false)}
  >
    <p>{hint('closing')}</p>
    <p><button type="button" class="danger" onclick={() => leave(false)}>{t('quit-anyway')}</button></p>
  </Dialog>
{/if}
