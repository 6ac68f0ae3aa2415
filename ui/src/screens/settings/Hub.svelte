<script lang="ts">
  import { untrack } from 'svelte';

  import { getStatus } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFile } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { SettingsView } from '../../types';
  import Peers from './Peers.svelte';

  const { settings }: { settings: SettingsView } = $props();
  const status = getStatus();
  const task = new Task();
  const form = $state({
    address: untrack(() => settings.hub?.address ?? ''),
    password: '',
    root: null as string | null,
  });
  let leaving = $state(false);

  async function join(): Promise<void> {
    await call('JoinHub', { ...form, password: form.password || null });
    form.password = '';
    await call('ShareNow', {});
  }
</script>

{#if settings.hub}
  {const { name, supervises } = $derived(settings.hub)}
  {const { in_step, problem } = $derived(status().hub ?? { in_step: false, problem: null })}
  <div class="row option">
    <p class="grow">
      <b>{name}</b><br /><span class="muted small">{t(supervises ? 'hub-supervises' : 'hub-bench')}</span>
    </p>
    <button class="compact" disabled={task.busy} onclick={() => task.run(() => call('ShareNow', {}))}>
      {t('share-now')}
    </button>
    <button class="compact" onclick={() => (leaving = true)}>{t('leave-hub')}</button>
  </div>
  {#if settings.hub_password_in_folder}<p class="muted small">{t('hub-password-in-folder')}</p>{/if}
  {#if in_step}<Note tone="good" text={hint('hub-in-step')} />{/if}
  {#if problem?.code === 'hub-unreachable' && !task.problem}<Note {problem} tone="wait" />{/if}
{/if}
<form class="stack" onsubmit={task.submit(join)}>
  <div class="pair">
    <label class="field">{t('hub-url')}<input required placeholder="postgres://" bind:value={form.address} /></label>
    <label class="field">
      {t('hub-password')}<input type="password" autocomplete="off" bind:value={form.password} />
    </label>
  </div>
  {#if form.root}<p class="muted small">{t('trusted-root')}: {form.root}</p>{/if}
  {#if task.problem}<Note problem={task.problem} />{/if}
  <div class="row">
    <button class={{ primary: !settings.hub }} disabled={task.busy}>
      {t(task.busy ? 'working' : settings.hub ? 'save' : 'join-hub')}
    </button>
    <button type="button" onclick={async () => (form.root = await pickFile('crt', 'cer', 'pem', 'der', 'p7b', 'p7c'))}>
      {t('add-root')}
    </button>
  </div>
</form>
<Peers />

{#if leaving}
  <Dialog
    title={t('leave-hub')}
    action={t('leave-hub')}
    onsubmit={() => call('LeaveHub', {})}
    onclose={() => (leaving = false)}
  >
    <p>{hint('leave-hub')}</p>
  </Dialog>
{/if}
