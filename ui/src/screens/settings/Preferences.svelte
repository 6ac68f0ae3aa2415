<script lang="ts">
  import { untrack } from 'svelte';

  import { announce, getStatus } from '../../app.svelte';
  import { changes } from '../../changes';
  import { Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import type { Certificate, SettingsView } from '../../types';
  import CrlvKeys from './CrlvKeys.svelte';
  import Logo from './Logo.svelte';

  const { settings }: { settings: SettingsView } = $props();
  let saved = untrack(() => settings.preferences);
  const preferences = $state(structuredClone(saved));
  const task = new Task();

  async function save(): Promise<void> {
    const edited = $state.snapshot(preferences);
    const changed = changes(saved, edited);
    const extras = changes(saved.extras, edited.extras) as Record<string, string>;
    await call('SetPreferences', {
      changes: { ...changed, backup_folder: undefined, supervises_only: changed.supervises_only ?? undefined, extras },
    });
    saved = edited;
    announce(t('saved'));
  }

  const status = getStatus();
  const certificate = $derived(status().key.certificate);

  function takeHolder({ holder, document }: Certificate): void {
    Object.assign(preferences, { company: holder, company_document: document ?? '' });
  }
</script>

<form class="stack" onsubmit={task.submit(save)}>
  <div class="pair">
    <label class="field">
      {t('language')}
      <select bind:value={preferences.language}>
        <option value="pt-BR" lang="pt-BR">Português (Brasil)</option>
        <option value="en" lang="en">English</option>
      </select>
    </label>
    {#each ['undo_s', 'overdue_h', 'stock_days', 'lock_min', 'backups_kept'] as const as name (name)}
      <label class="field">
        {t(`preference-${name}`)}<input type="number" required min="0" bind:value={preferences[name]} />
      </label>
    {/each}
    {#each settings.contract.station_fields as { name, label, example } (name)}
      <label class="field">{label}<input placeholder={example} bind:value={preferences.extras[name]} /></label>
    {/each}
  </div>
  {#each ['approve_initialisations', 'approve_bindings', 'require_photo'] as const as name (name)}
    <label class="check"><input type="checkbox" bind:checked={preferences[name]} />{t(`preference-${name}`)}</label>
  {/each}
  <label class="check">
    <input
      type="checkbox"
      bind:checked={
        () => preferences.supervises_only ?? status().supervises_only, (is) => (preferences.supervises_only = is)
      }
    />{t('preference-supervises_only')}
  </label>
  <div class="row">
    <h3 class="grow">{t('letterhead')}</h3>
    {#if certificate}
      <button type="button" class="compact" onclick={() => takeHolder(certificate)}>{t('from-certificate')}</button>
    {/if}
  </div>
  <div class="pair">
    {#each ['company', 'company_document', 'company_address', 'shop'] as const as name (name)}
      <label class="field">{t(`preference-${name}`)}<input maxlength="120" bind:value={preferences[name]} /></label>
    {/each}
  </div>
  <Logo />
  {#if task.problem}<Note problem={task.problem} />{/if}
  <div class="row"><button class="primary">{t('save')}</button></div>
</form>
<CrlvKeys />
