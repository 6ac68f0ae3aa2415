<script lang="ts">
  import { Task } from '../live.svelte';
  import { call } from '../shell';
  import { hint, splitTid, t } from '../text.svelte';
  import { ICONS, TRAY_TONES } from '../tones';
  import type { TrayTag } from '../types';
  import Note from './Note.svelte';
  import ScrapTag from './ScrapTag.svelte';
  import TagId from './TagId.svelte';

  /** Each failed tag gets a note of its own, up to this many. */
  const EXPLAINED = 3;

  const { tags }: { tags: TrayTag[] } = $props();
  const task = new Task();
  const here = $derived(tags.filter((tag) => tag.present));
  const strays = $derived(here.filter((tag) => tag.state === 'stray').length);
  const failed = $derived(tags.filter((tag) => tag.state === 'failed'));
  const owed = $derived(tags.filter((tag) => !tag.present && tag.unfinished && tag.state !== 'failed').length);
  const isBusy = $derived(here.some((tag) => ['heard', 'taken', 'requested', 'granted'].includes(tag.state)));
  const ready = $derived(here.filter((tag) => tag.state === 'ready').length);
  /** A stray beside the tray is no part of it. */
  const count = $derived(here.length + owed - (strays < here.length ? strays : 0));
</script>

{#if here.length > 0}
  <h2 aria-live="polite">
    {ready === count ? t('tray-done') : t('tray-progress', { ready, count })}
    {#if isBusy}<span class="muted">· {t('tray-leave-it')}</span>{/if}
  </h2>
{/if}
{#if task.problem}<Note problem={task.problem} />{/if}
{#if strays > 0 && !here.some((tag) => tag.state === 'heard')}
  <Note tone="warn" text={t('tray-strays', { count: strays })}>
    <button class="compact primary" onclick={() => task.run(() => call('ConfirmTray', { count: strays }))}>
      {t('tray-confirm', { count: strays })}
    </button>
  </Note>
{/if}
{#each failed.slice(0, EXPLAINED) as { tid, present, problem, unfinished } (tid)}
  <Note problem={problem ?? undefined} tone={present ? 'bad' : 'warn'}>
    <p class="small where">
      <TagId {tid} /><br /><b>{t(present ? 'tray-still-here' : 'tray-has-left')}</b>
      {hint(present ? 'tray-still-here' : 'tray-has-left')}
    </p>
    {#if unfinished}<ScrapTag {tid} />{/if}
  </Note>
{/each}
{#if owed > 0}<Note tone="warn" text={t('tray-owed', { count: owed })} />{/if}
<ul aria-label={t('tray')}>
  {#each tags as { tid, state, present } (tid)}
    {const Icon = $derived(ICONS[TRAY_TONES[state]])}
    <li class={[TRAY_TONES[state], { away: !present }]} title={tid}>
      <Icon size={20} />
      <span><b class="mono">{splitTid(tid)[1]}</b><br />{t(present ? `tray-${state}` : 'tray-away')}</span>
    </li>
  {/each}
</ul>

<style>
  h2 {
    font-size: 1.5rem;
  }

  h2 span {
    font-weight: 400;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(9.2rem, 1fr));
    gap: 0.4rem;
    margin: 0;
    padding: 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0.35rem 0.6rem;
    border: 2px solid transparent;
    border-radius: 9px;
    color: var(--tone);
    background: var(--tone-soft);
    font-size: 0.85rem;
    line-height: 1.3;
  }

  li.away {
    border: 2px dashed var(--tone);
    background: none;
  }

  .where {
    flex: 0 1 24rem;
  }
</style>
