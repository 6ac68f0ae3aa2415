<script lang="ts">
  import { Live } from '../live.svelte';
  import { findBackups, onDrop, pickFile, pickFolder } from '../shell';
  import { moment, number, t } from '../text.svelte';
  import type { Backup } from '../types';
  import Pending from './Pending.svelte';
  import Restore from './Restore.svelte';

  const SHOWN = 3;

  /** `urgent` makes the latest backup the next thing to click. */
  const { urgent = false }: { urgent?: boolean } = $props();
  let folder = $state<string>();
  let showsAll = $state(false);
  let chosen = $state<{ path: string; about: string }>();
  const shelf = new Live(() => findBackups(folder));
  const backups = $derived(shelf.value?.backups ?? []);

  $effect(() => onDrop(([path]) => (folder = path)));

  function whose({ own, label }: Backup): string {
    const station = own === null ? [] : [t(own ? 'this-station' : 'backup-of-other')];
    return [...station, ...(label?.names ?? [])].join(' · ');
  }

  function holds({ label, bytes }: Backup): string {
    if (!label) return t('backup-unreadable');
    return `${t('backup-holds', { count: label.requests, open: label.open })} · ${number(Math.ceil(bytes / 1024))} kB`;
  }

  async function pickBackup(): Promise<void> {
    const path = await pickFile();
    if (path) chosen = { path, about: path };
  }
</script>

<Pending live={shelf} />
{#if shelf.value}<p class="muted small mono">{shelf.value.folder}</p>{/if}
{#each showsAll ? backups : backups.slice(0, SHOWN) as backup, index (backup.path)}
  {const about = $derived([moment(backup.made_at), whose(backup)].filter(Boolean).join(' · '))}
  <div class="row option">
    <p class="grow">{about}<br /><span class="muted small">{holds(backup)}</span></p>
    {#if backup.label && backup.own !== false}
      <button
        class={['compact', { primary: urgent && index === 0 }]}
        onclick={() => (chosen = { path: backup.path, about })}
      >
        {t('restore')}
      </button>
    {/if}
  </div>
{:else}
  {#if shelf.value}<p>{t('no-backups')}</p>{/if}
{/each}
<div class="row">
  {#if backups.length > SHOWN && !showsAll}
    <button class="compact quiet" onclick={() => (showsAll = true)}>
      {t('all-backups', { count: backups.length })}
    </button>
  {/if}
  <button class="compact" onclick={async () => (folder = (await pickFolder()) ?? folder)}>{t('other-folder')}</button>
  <button class="compact quiet" onclick={pickBackup}>{t('restore-file')}</button>
</div>

{#if chosen}<Restore {...chosen} onclose={() => (chosen = undefined)} />{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }

  .grow {
    flex-basis: 0;
  }
</style>
