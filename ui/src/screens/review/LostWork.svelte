<script lang="ts">
  import { go } from '../../app.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { hint, lossProblem, t } from '../../text.svelte';
  import type { Loss } from '../../types';

  const { loss, suspects }: { loss: Loss | null; suspects: number } = $props();
  let closing = $state<{ reason: string; tags_found: boolean }>();
</script>

{#if loss}
  <Note tone="warn" problem={lossProblem(loss)}>
    <button class="compact primary" onclick={() => (closing = { reason: '', tags_found: false })}>
      {t('close-loss')}
    </button>
  </Note>
{/if}
{#if suspects > 0}
  <Note tone="warn" text={t('suspect-tags', { count: suspects })}>
    <button class="compact" onclick={() => go('stock')}>{t('see-stock')}</button>
  </Note>
{/if}

{#if closing}
  {const answers = $derived(closing)}
  <Dialog
    title={t('close-loss')}
    action={t('close-loss')}
    onsubmit={() => call('CloseLoss', answers)}
    onclose={() => (closing = undefined)}
  >
    <p>{hint('close-loss')}</p>
    <label class="field">{t('what-was-checked')}<input bind:value={closing.reason} /></label>
    {#if suspects > 0}
      <label class="check">
        <input type="checkbox" bind:checked={closing.tags_found} />{t('tags-found', { count: suspects })}
      </label>
    {/if}
  </Dialog>
{/if}
