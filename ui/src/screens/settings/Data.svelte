<script lang="ts">
  import { announce } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Backups from '../../parts/Backups.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFolder } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { SettingsView } from '../../types';
  import { job } from '../install/form.svelte';

  const { settings }: { settings: SettingsView } = $props();
  const task = new Task();
  let outcome = $state('');
  let erasing = $state<{ document: string; reason: string }>();
  let webhook = $state<{ address: string; allow_plain_http: boolean }>();

  const backUp = (): Promise<unknown> => call('BackUp', {});

  async function moveBackups(): Promise<void> {
    const backup_folder = await pickFolder();
    if (backup_folder) await call('SetPreferences', { changes: { backup_folder } }).then(backUp);
  }

  async function verify(): Promise<void> {
    const { events, head } = await call('VerifyAudit', {});
    outcome = t('audit-fine', { count: events, head });
  }

  async function erase(order: NonNullable<typeof erasing>): Promise<void> {
    const count = await call('EraseOwner', order).finally(() => job.forgetIfGone());
    announce(t('records-erased', { count }));
  }

  async function setWebhook({ address, allow_plain_http }: NonNullable<typeof webhook>): Promise<void> {
    const secret = await call('SetWebhook', { address: address || null, allow_plain_http });
    outcome = secret ? t('webhook-secret', { secret }) : '';
  }
</script>

{#if task.problem}<Note problem={task.problem} />{:else if outcome}<Note tone="good" text={outcome} />{/if}
<div class="row">
  <h3 class="grow">{t('backups')}</h3>
  <button onclick={() => task.run(backUp)}>{t('back-up-now')}</button>
  <button onclick={() => task.run(moveBackups)}>{t('backup-folder')}</button>
</div>
{#if !settings.preferences.backup_folder}<p class="muted small">{t('backups-beside-data')}</p>{/if}
<Backups />
<div class="row">
  <button disabled={task.busy} onclick={() => task.run(verify)}>{t('verify-journal')}</button>
  <button onclick={() => (webhook = { address: settings.webhook ?? '', allow_plain_http: false })}>
    {t('webhook')}
  </button>
  <button class="danger" onclick={() => (erasing = { document: '', reason: '' })}>{t('erase-owner')}</button>
</div>

{#if erasing}
  {const order = $derived(erasing)}
  <Dialog
    title={t('erase-owner')}
    action={t('erase')}
    danger
    onsubmit={() => erase(order)}
    onclose={() => (erasing = undefined)}
  >
    <p>{hint('erase-owner')}</p>
    <label class="field">{t('field-proprietario_documento')}<input bind:value={erasing.document} /></label>
    <label class="field">{t('reason')}<input bind:value={erasing.reason} /></label>
  </Dialog>
{/if}
{#if webhook}
  {const choice = $derived(webhook)}
  <Dialog
    title={t('webhook')}
    action={t('save')}
    onsubmit={() => setWebhook(choice)}
    onclose={() => (webhook = undefined)}
  >
    <p>{hint('webhook')}</p>
    <label class="field">{t('webhook-address')}<input placeholder="https://" bind:value={webhook.address} /></label>
    <label class="check">
      <input type="checkbox" bind:checked={webhook.allow_plain_http} />{t('allow-plain-http')}
    </label>
  </Dialog>
{/if}
