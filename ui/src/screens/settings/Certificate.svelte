<script lang="ts">
  import { announce, getStatus, isSupervisor, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import AskPin from '../../parts/AskPin.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFile, pickDestination } from '../../shell';
  import { explain, secondsUntil, t } from '../../text.svelte';
  import type { Certificate, RevealCertificates, SettingsView, Survey } from '../../types';

  const { settings }: { settings: SettingsView } = $props();
  const status = getStatus();
  const key = $derived(status().key);
  const task = new Task();
  let survey = $state.raw<Survey>();
  let revealing = $state<string>();
  let file = $state<{ path: string; password: string; remember: boolean }>();

  async function search(module: string | null): Promise<void> {
    survey = await call('ListCertificates', { module });
  }

  /** After a wrong PIN the card is looked at again, since the next try may be its last. */
  async function reveal(request: RevealCertificates): Promise<void> {
    survey = await call('RevealCertificates', request).catch(async (thrown: unknown) => {
      await search(request.module);
      throw thrown;
    });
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

{#snippet describe({ holder, document, kind, not_after, is_bare_key }: Certificate)}
  {const days = $derived(Math.floor(secondsUntil(not_after) / 86_400))}
  {const expiry = $derived(days >= 0 && !is_bare_key && t('days-left', { days }))}
  {const facts = $derived([document, kind, expiry].filter(Boolean).join(' · '))}
  <b>{holder}</b>
  {#if facts}<br /><span class="muted">{facts}</span>{/if}
{/snippet}

{#if key.certificate}
  <div class="row option">
    <p class="grow">
      {@render describe(key.certificate)}
      {#if settings.key_path}<br /><span class="muted small mono">{settings.key_path}</span>{/if}
    </p>
    {#if key.state === 'unlocked'}
      <Badge tone="good" text={t('key-unlocked')} />
      {#if settings.key_path || key.is_card}<button onclick={() => task.run(() => call('LockKey', {}))}>
          {t('lock')}
        </button>{/if}
    {:else if key.state.startsWith('needs')}
      <button class="primary" onclick={() => (place.unlocking = true)}>{t('unlock')}</button>
    {/if}
    {#if isSupervisor(status())}<button onclick={() => task.run(exportKey)}>{t('export-public-key')}</button>{/if}
  </div>
{:else if key.state === 'needs_password'}
  <Note tone="warn" text={t('key-file-renewed')}>
    <button class="compact" onclick={() => (place.unlocking = true)}>{t('unlock')}</button>
  </Note>
{/if}
{#if key.state === 'unavailable' && key.problem.code !== 'key-not-chosen'}<Note
    problem={key.problem}
    tone="warn"
  />{/if}
{#if isSupervisor(status())}
  <div class="row">
    <button class={{ primary: !key.certificate }} disabled={task.busy} onclick={() => task.run(() => search(null))}>
      {t(task.busy ? 'working' : 'search-cards')}
    </button>
    <button onclick={() => task.run(pickModule)}>{t('pick-module')}</button>
    <button onclick={() => task.run(pickKeyFile)}>{t('pick-key-file')}</button>
  </div>
{:else if !key.certificate}
  <p class="muted">{t('supervisor-goes-on')}</p>
{/if}
{#if task.problem}<Note problem={task.problem} />{/if}
{#each survey?.certificates ?? [] as found (found.fingerprint)}
  {const choose = $derived(() =>
    call('ChooseCard', { module: found.path, fingerprint: found.fingerprint }).then(() => (survey = undefined)),
  )}
  <div class="row option">
    <p class="grow">
      {@render describe(found)}<br /><span class="muted small">{found.path ?? t('windows-store')}</span>
    </p>
    {#if found.problem}
      <Badge tone="warn" text={explain(found.problem)[0]} />
    {:else if found.fingerprint === key.certificate?.fingerprint && found.path === settings.key_path}
      <Badge tone="good" text={t('in-use')} />
    {:else}
      <button onclick={() => task.run(choose)}>{t('use-this')}</button>
    {/if}
  </div>
{/each}
{#each survey?.sealed ?? [] as card (card.module + card.id)}
  <div class="row option">
    <p class="grow"><b>{card.label}</b><br /><span class="muted">{t('sealed-card')}</span></p>
    <button onclick={() => (revealing = card.module + card.id)}>{t('see-with-pin')}</button>
  </div>
  {#if revealing === card.module + card.id}
    <AskPin
      holder={card.label}
      {card}
      onoffer={(offer) => reveal({ module: card.module, token: card.id, ...offer })}
      onclose={() => (revealing = undefined)}
    />
  {/if}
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
