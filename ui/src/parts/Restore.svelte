<script lang="ts">
  import { pickBackup, restore } from '../shell';
  import { hint, t } from '../text.svelte';
  import type { Credentials } from '../types';
  import Dialog from './Dialog.svelte';
  import SupervisorFields from './SupervisorFields.svelte';

  /** With no `backup`, the person picks the file. */
  const { backup, primary = false }: { backup?: string; primary?: boolean } = $props();
  let asking = $state<{ path: string; supervisor: Credentials }>();

  async function begin(): Promise<void> {
    const path = backup ?? (await pickBackup());
    if (path) asking = { path, supervisor: { name: '', password: '' } };
  }

  async function run({ path, supervisor }: NonNullable<typeof asking>): Promise<void> {
    const restored = await restore(path, supervisor);
    // Restoring signs everyone out, so the outcome is kept for the screen that comes next.
    sessionStorage.setItem('restored', JSON.stringify(restored));
    location.reload();
  }
</script>

<button class={{ compact: backup, primary }} onclick={begin}>{t(backup ? 'restore' : 'restore-file')}</button>

{#if asking}
  {const answers = $derived(asking)}
  <Dialog title={t('restore')} action={t('restore')} onsubmit={() => run(answers)} onclose={() => (asking = undefined)}>
    <p class="mono small muted">{asking.path}</p>
    <p>{hint('restore')}</p>
    <SupervisorFields bind:supervisor={asking.supervisor} />
  </Dialog>
{/if}
