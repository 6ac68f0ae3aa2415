<script lang="ts">
  import { restore } from '../shell';
  import { hint, t } from '../text.svelte';
  import Dialog from './Dialog.svelte';
  import SupervisorFields from './SupervisorFields.svelte';

  const { path, about, onclose }: { path: string; about: string; onclose: () => void } = $props();
  let supervisor = $state({ name: '', password: '' });
  let byCode = $state(false);
  let code = $state('');

  async function run(): Promise<void> {
    const restored = await restore(path, byCode ? { by: 'recovery_code', code } : { by: 'supervisor', ...supervisor });
    // Restoring signs everyone out, so the outcome is kept for the screen that comes next.
    sessionStorage.setItem('restored', JSON.stringify(restored));
    location.reload();
  }
</script>

<Dialog title={t('restore')} action={t('restore')} onsubmit={run} {onclose}>
  <p><b>{about}</b></p>
  <p>{hint('restore')}</p>
  {#if byCode}
    <label class="field">{t('recovery-code')}<input class="mono" autocomplete="off" bind:value={code} /></label>
  {:else}
    <SupervisorFields bind:supervisor />
  {/if}
  <label class="check"><input type="checkbox" bind:checked={byCode} />{t('use-recovery-code')}</label>
</Dialog>
