<script lang="ts">
  import { announce } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { asProblem, call, pickFolder } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { SettingsView } from '../../types';
  import Rehearsal from './Rehearsal.svelte';

  const { settings }: { settings: SettingsView } = $props();
  const task = new Task();
  let unconfirmed = $state<{ folder: string | null; understood: boolean }>();

  async function use(folder: string | null, accept_reconstructed = false): Promise<void> {
    try {
      await call('UseContract', { folder, accept_reconstructed });
      announce(t('saved'));
    } catch (thrown) {
      if (asProblem(thrown).code !== 'contract-unconfirmed') throw thrown;
      unconfirmed = { folder, understood: false };
    }
  }

  async function load(): Promise<void> {
    const folder = await pickFolder();
    if (folder) await use(folder);
  }
</script>

<div class="row option">
  <b class="grow">{settings.contract.name}</b>
  {#if settings.contract.reconstructed}<Badge tone="warn" text={t('reconstructed')} />{/if}
</div>
<div class="row">
  <button class="primary" onclick={() => task.run(load)}>{t('load-contract')}</button>
  <button onclick={() => task.run(() => use(null))}>{t('use-shipped')}</button>
</div>
{#if task.problem}<Note problem={task.problem} />{/if}
{#if settings.environment === 'homologacao'}<Rehearsal />{/if}

{#if unconfirmed}
  {const { folder } = $derived(unconfirmed)}
  <Dialog
    title={t('reconstructed-title')}
    action={t('use-this')}
    ready={unconfirmed.understood}
    onsubmit={() => use(folder, true)}
    onclose={() => (unconfirmed = undefined)}
  >
    <p>{hint('reconstructed-title')}</p>
    <label class="check">
      <input type="checkbox" bind:checked={unconfirmed.understood} />{t('reconstructed-accept')}
    </label>
  </Dialog>
{/if}
