<script lang="ts">
  import type { Snippet } from 'svelte';

  import { announce, getStatus, go, isSupervisor, place } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Empty from '../../parts/Empty.svelte';
  import Figure from '../../parts/Figure.svelte';
  import Note from '../../parts/Note.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import Pending from '../../parts/Pending.svelte';
  import Restock from '../../parts/Restock.svelte';
  import ScrapTag from '../../parts/ScrapTag.svelte';
  import SendPouch from '../../parts/SendPouch.svelte';
  import Tabs from '../../parts/Tabs.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { Rows } from '../../rows.svelte';
  import { call, pickFile, pickDestination } from '../../shell';
  import { hint, moment, number, t } from '../../text.svelte';
  import type { TagState } from '../../types';

  /** Each state's place among the tabs. A blank tag is in no stock. */
  const PLACES: Record<Exclude<TagState, 'blank'>, number> = {
    ready: 1,
    suspect: 2,
    granted: 3,
    requested: 4,
    fitted: 5,
    bound: 6,
    refused: 7,
    cancelling: 8,
    cancelled: 9,
    in_transit: 10,
    dispatched: 11,
    scrapped: 12,
  };
  const STATES = (Object.keys(PLACES) as (keyof typeof PLACES)[]).sort((a, b) => PLACES[a] - PLACES[b]);

  const { heading }: { heading: Snippet } = $props();
  const status = getStatus();
  let shown = $state<TagState>('ready');
  let offset = $state(0);
  let isSending = $state(false);
  let exporting = $state<{ count: number }>();
  const stock = new Live(() => call('GetStock', {}));
  const tags = new Live(() => call('ListTags', { state: shown, page: { offset, limit: PAGE_SIZE } }));
  const rows = new Rows(
    () => tags.value ?? [],
    ({ tid }) => tid,
  );
  const count = (state: TagState): number => stock.value?.by_state[state] ?? 0;
  const task = new Task();

  async function importList(): Promise<void> {
    const path = await pickFile('json');
    if (path) announce(t('tags-imported', { count: await call('ImportReadyTags', { path }) }));
  }

  async function exportList(): Promise<void> {
    const { path } = (await pickDestination(t('tag-list-file'), 'json')) ?? {};
    if (path)
      announce(t('tags-exported', { count: await call('ExportReadyTags', { path, count: exporting?.count ?? null }) }));
  }
</script>

<div class="row">
  {@render heading()}
  {#if isSupervisor(status())}<button class="quiet" onclick={() => task.run(importList)}>
      {t('import-tags')}
    </button>{/if}
  {#if status().has_peers}<button class="quiet" onclick={() => (isSending = true)}>{t('send-pouch')}</button>{/if}
  <button class="quiet" disabled={count('ready') === 0} onclick={() => (exporting = { count: count('ready') })}>
    {t('export-tags')}
  </button>
  <button class="primary" onclick={() => go('prepare')}>{t('screen-prepare')}</button>
</div>
{#if task.problem}<Note problem={task.problem} />{/if}
{#if stock.value}
  {const { ready, days, low } = $derived(stock.value.cover)}
  {#if low}<Note tone="warn" text={t('stock-low')} />{/if}
  <div class="row">
    <Figure
      label={t('ready-in-stock')}
      value={ready}
      remark={days === null ? t('stock-no-rate') : t('stock-days', { days })}
    />
    <Figure label={t('second-pass')} value={count('granted')} />
    <Figure label={t('standing-requested')} value={count('requested')} />
  </div>
{/if}
<Tabs
  names={STATES.filter((state) => state === 'ready' || state === shown || count(state) > 0)}
  value={shown}
  label={(state) => `${t(`tag-${state}`)} · ${number(count(state))}`}
  onchange={(state) => ([shown, offset] = [state, 0])}
/>
<Pending live={tags} />
{#if tags.value?.length}
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>{t('tag')}</th><th>
            <span class={{ unseen: !tags.value.some((tag) => tag.placa ?? tag.sent_to) }}>
              {t(shown === 'in_transit' || shown === 'dispatched' ? 'station' : 'field-placa')}
            </span>
          </th><th>{t('since')}</th><th>
            <span class="unseen">{t('actions')}</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {#each rows.shown as tag (tag.tid)}
          <tr>
            <td>
              <TagId tid={tag.tid} />
              {#if tag.origin !== 'here'}<span class="muted small">{t(`origin-${tag.origin}`)}</span>{/if}
            </td>
            <td class={{ mono: tag.placa }}>{tag.placa ?? tag.sent_to}</td>
            <td class="muted">{moment(tag.since)}</td>
            <td class="tight">
              {#if tag.request !== null}
                <button class="compact quiet" onclick={() => (place.request = tag.request ?? undefined)}>
                  {t('history')}
                </button>
              {/if}
              {#if tag.actions.includes('restock')}<Restock tid={tag.tid} />{/if}
              {#if tag.actions.includes('scrap') && (tag.state === 'suspect' || tag.request === null)}<ScrapTag
                  tid={tag.tid}
                />{/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
{:else if tags.value}
  <Empty message="no-tags" />
{/if}
<Pager bind:offset total={count(shown)} />

{#if isSending}<SendPouch onclose={() => (isSending = false)} />{/if}
{#if exporting}
  <Dialog
    title={t('export-tags')}
    action={t('choose-file')}
    onsubmit={exportList}
    onclose={() => (exporting = undefined)}
  >
    <p class="muted">{hint('export-tags')}</p>
    <label class="field">
      {t('how-many')}<input type="number" min="1" max={count('ready')} required bind:value={exporting.count} />
    </label>
  </Dialog>
{/if}
