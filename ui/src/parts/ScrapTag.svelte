<script lang="ts">
  import { call } from '../shell';
  import { hint, t } from '../text.svelte';
  import Dialog from './Dialog.svelte';
  import TagId from './TagId.svelte';

  const { tid }: { tid: string } = $props();
  let asking = $state(false);
  let reason = $state('');
</script>

<button type="button" class="compact quiet muted" onclick={() => (asking = true)}>{t('action-scrap')}</button>

{#if asking}
  <Dialog
    title={t('action-scrap')}
    action={t('action-scrap')}
    danger
    onsubmit={() => call('ScrapTag', { tid, reason })}
    onclose={() => ([asking, reason] = [false, ''])}
  >
    <p><TagId {tid} /></p>
    <p>{hint('action-scrap')}</p>
    <label class="field">{t('reason')}<input bind:value={reason} /></label>
  </Dialog>
{/if}
