<script lang="ts">
  import { announce, getStatus } from '../app.svelte';
  import { call, fileNameOf, pickDestination } from '../shell';
  import { hint, t } from '../text.svelte';
  import Dialog from './Dialog.svelte';
  import Note from './Note.svelte';

  const { fleet, onclose }: { fleet: string; onclose: () => void } = $props();
  const status = getStatus();
  let format = $state<'pdf' | 'xlsx'>('pdf');

  async function save(): Promise<void> {
    const file = await pickDestination(t('closing-file', { name: fileNameOf(fleet) }), format);
    if (!file) return;
    const { signed } = await call('SaveClosingList', { fleet, file });
    announce(t(format === 'xlsx' ? 'saved' : signed ? 'saved-signed' : 'saved-unsigned'));
  }
</script>

<Dialog title={t('closing-list')} action={t('choose-file')} onsubmit={save} {onclose}>
  <p>{hint('closing-list', { fleet })}</p>
  {#each ['pdf', 'xlsx'] as const as name (name)}
    <label class="check">
      <input type="radio" name="format" value={name} bind:group={format} />{t(`closing-${name}`)}
    </label>
  {/each}
  {#if format === 'pdf' && status().key.state !== 'unlocked'}<Note tone="warn" text={t('will-be-unsigned')} />{/if}
</Dialog>
