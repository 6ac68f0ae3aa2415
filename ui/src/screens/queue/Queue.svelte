<script lang="ts">
  import { announce, getStatus, isSupervisor, place } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Empty from '../../parts/Empty.svelte';
  import Note from '../../parts/Note.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import Pending from '../../parts/Pending.svelte';
  import SendPouch from '../../parts/SendPouch.svelte';
  import Tabs from '../../parts/Tabs.svelte';
  import { call, pickDestination, pickFiles, POUCH_EXTENSION } from '../../shell';
  import { t } from '../../text.svelte';
  import type { RequestFilter } from '../../types';
  import RequestTable from './RequestTable.svelte';

  const status = getStatus();
  const { link } = $derived(status());
  let filter = $state<RequestFilter>('open');
  let offset = $state(0);
  const list = new Live(() => call('ListRequests', { filter, page: { offset, limit: PAGE_SIZE } }));
  const task = new Task();
  let isSending = $state(false);

  async function receive(): Promise<void> {
    place.pouches = (await pickFiles(POUCH_EXTENSION)) ?? [];
  }

  async function exportDoubts(): Promise<void> {
    const file = await pickDestination(t('doubts-file'), 'xlsx', 'csv');
    if (file) announce(t('doubts-exported', { count: await call('ExportDoubts', { file }) }));
  }
</script>

<div class="row">
  <h1 class="grow">{t('screen-queue')}</h1>
  {#if status().attention > 0 && isSupervisor(status())}<button class="quiet" onclick={() => task.run(exportDoubts)}>
      {t('export-doubts')}
    </button>{/if}
  {#if status().has_peers}
    <button onclick={receive}>{t('receive-pouch')}</button>
    <button class={{ primary: status().hands_to }} onclick={() => (isSending = true)}>{t('send-pouch')}</button>
  {/if}
  <Tabs
    names={['open', 'attention', 'all'] as const}
    value={filter}
    label={(name) => t(`filter-${name}`)}
    onchange={(name) => ([filter, offset] = [name, 0])}
  />
</div>
{#if link.state === 'offline'}
  <Note problem={link.problem} tone="wait">
    <button class="compact" onclick={() => call('RetryLink', {})}>{t('try-again')}</button>
  </Note>
{/if}
{#if task.problem}<Note problem={task.problem} />{/if}
<Pending live={list} />
{#if list.value?.requests.length}
  <RequestTable requests={list.value.requests} />
{:else if list.value}
  <Empty message="queue-empty-{filter}" />
{/if}
<Pager bind:offset total={list.value?.total ?? 0} />
{#if isSending}<SendPouch onclose={() => (isSending = false)} />{/if}
