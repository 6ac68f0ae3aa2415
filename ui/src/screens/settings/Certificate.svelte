<script lang="ts">
  import { announce, getStatus, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFile, pickDestination } from '../../shell';
  import { explain, secondsUntil, t } from '../../text.svelte';
  import type { Certificate, SettingsView, Survey } from '../../types';

  const { settings }: { settings: SettingsView } = $props();
  const status = getStatus();
  const key = $derived(status().key);
  const task = new Task();
  let survey = $state.raw<Survey>();
  let file = $state<{ path: string; password: string; remember: boolean }>();

  async function search(module: string | null): Promise<void> {
    survey = await call('ListCertificates', { module });
  }

  async function pickModule(): Promise<void> {
    const module = await pickFile();
    if (module) await search(module);
  }

  async function pickKeyFile(): Promise<void> {
    const path = await pickFile('pfx', 'p12', 'pem', 'key');
    if (path) file = { path, password: '', remember: false };
  }

  async function exportKey(): Promise<void> {
    const file = await pickDestination(t('public-key-file'), 'pem');
    if (file) await call('ExportPublicKey', { file }).then(() => announce(t('saved')));
  }
</script>

{#snippet describe({ holder, document, kind, not_after }: Certificate)}
  {const days = $derived(Math.floor(secondsUntil(not_after) / 86_400))}
  <b>{holder}</b><br />
  <span class="muted">{[document, kind, days >= 0 && t('days-left', { days })].filter(Boolean).join(' · ')}</span>
{/snippet}

{#if key.certificate}
  <div class="row option">
    <p class="grow">
      {@render describe(key.certificate)}
      {#if settings.key_path}<br /><span class="muted small mono">{settings.key_path}</span>{/if}
    </p>
    {#if key.state === 'unlocked'}
      <Badge tone="good" text={t('key-unlocked')} />
      {#if settings.key_path}<button onclick={() => task.run(() => call('LockKey', {}))}>{t('lock')}</button>{/if}
    {:else if key.state.startsWith('needs')}
      <button class="primary" onclick={() => (place.unlocking = true)}>{t('unlock')}</button>
    {/if}
    <button onclick={() => task.run(exportKey)}>{t('export-public-key')}</button>
  </div>
  {#if key.state === 'unavailable'}<Note problem={key.problem} tone="warn" />{/if}
{/if}
<div class="row">
  <button class={{ primary: !key.certificate }} disabled={task.busy} onclick={() => task.run(() => search(null))}>
    {t(task.busy ? 'working' : 'search-cards')}
  </button>
  <button onclick={() => task.run(pickModule)}>{t('pick-module')}</button>
  <button onclick={() => task.run(pickKeyFile)}>{t('pick-key-file')}</button>
</div>
{#if task.problem}<Note problem={task.problem} />{/if}
{#each survey?.certificates ?? [] as found (found.fingerprint)}
  {const choose = $derived(() =>
    call('ChooseCard', { module: found.path, fingerprint: found.fingerprint }).then(() => (survey = undefined)),
  )}
  <div class="row option">
    <p class="grow">{@render describe(found)}</p>
    {#if found.problem}
      <Badge tone="warn" text={explain(found.problem)[0]} />
    {:else if found.fingerprint === key.certificate?.fingerprint}
      <Badge tone="good" text={t('in-use')} />
    {:else}
      <button onclick={() => task.run(choose)}>{t('use-this')}</button>
    {/if}
  </div>
{/each}
{#each survey?.problems ?? [] as problem, index (index)}<Note {problem} tone="warn" />{/each}

{#if file}
  {const choice = $derived(file)}
  <Dialog
    title={t('pick-key-file')}
    action={t('use-this')}
    onsubmit={() => call('ChooseKeyFile', choice)}
    onclose={() => (file = undefined)}
  >
    <p class="muted small mono">{file.path}</p>
    <label class="field">
      {t('certificate-password')}<input type="password" autocomplete="off" bind:value={file.password} />
    </label>
    <label class="check"><input type="checkbox" bind:checked={file.remember} />{t('keep-in-keyring')}</label>
  </Dialog>
{/if}
