<script lang="ts">
  import { announce, getStatus, isSupervisor } from '../app.svelte';
  import Dialog from '../parts/Dialog.svelte';
  import { call } from '../shell';
  import { hint, t } from '../text.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const status = getStatus();
  const { refused, in_doubt } = $derived(status().struck);
  let resends = $state(false);
  let reason = $state('');

  async function resume(): Promise<void> {
    const back = await call('ResumeQueue', { reason: resends ? reason : null });
    announce(t('queue-resumed', { count: back.refused + back.in_doubt }));
  }
</script>

<Dialog title={t('resume-queue')} action={t('resume-queue')} onsubmit={resume} {onclose}>
  <p>{hint('resume-queue')}</p>
  {#if refused > 0}<p>{t('resume-refused', { count: refused })}</p>{/if}
  {#if in_doubt > 0 && isSupervisor(status())}
    <label class="check">
      <input type="checkbox" bind:checked={resends} />{t('resume-doubts', { count: in_doubt })}
    </label>
    {#if resends}<label class="field">{t('reason')}<input bind:value={reason} /></label>{/if}
  {:else if in_doubt > 0}
    <p>{t('resume-leaves-doubts', { count: in_doubt })}</p>
  {/if}
</Dialog>
