<script lang="ts">
  import { announce, decideRemote, getStatus, keyOf, openRequest } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Empty from '../../parts/Empty.svelte';
  import Note from '../../parts/Note.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import Owner from '../../parts/Owner.svelte';
  import Pending from '../../parts/Pending.svelte';
  import RequestCell from '../../parts/RequestCell.svelte';
  import Tabs from '../../parts/Tabs.svelte';
  import { Rows } from '../../rows.svelte';
  import { call, pickDestination } from '../../shell';
  import { explain, hint, moment, number, relative, t } from '../../text.svelte';
  import type { Action, Concern, Decision, Permit, ReviewItem } from '../../types';
  import { wordsFor } from '../queue/Question.svelte';
  import Remarks from '../queue/Remarks.svelte';
  import RequestTable from '../queue/RequestTable.svelte';
  import LostWork from './LostWork.svelte';

  /** The initialisations that wait for the back office need nobody, and are listed apart. */
  type Filter = Concern | 'all' | 'pending';

  const NO_PAGE = { offset: 0, limit: 0 };

  const { text }: { text: string } = $props();
  let filter = $state<Filter>('all');
  let offset = $state(0);
  let ticked = $state<string[]>([]);
  let asking = $state<{ action: Action; permit: Permit; note: string }>();
  const status = getStatus();
  const task = new Task();
  const review = new Live(() => {
    const page = { offset, limit: PAGE_SIZE };
    if (filter === 'pending') return call('ListReview', { concern: null, text, page: NO_PAGE, pending: page });
    return call('ListReview', { concern: filter === 'all' ? null : filter, text, page, pending: NO_PAGE });
  });
  const items = $derived(review.value?.items ?? []);
  const counts = $derived(review.value?.counts ?? {});
  const filters = $derived<Filter[]>([
    'all',
    ...(Object.keys(counts) as Concern[]),
    ...(count('pending') > 0 ? (['pending'] as const) : []),
  ]);
  const words = (name: Filter): string =>
    t(name === 'all' || name === 'pending' ? `filter-${name}` : `concern-${name}`);

  function count(name: Filter): number {
    if (name === 'pending') return text ? 0 : (review.value?.pending_total ?? 0);
    return name === 'all' ? Object.values(counts).reduce((sum, n) => sum + n, 0) : (counts[name] ?? 0);
  }

  function show(name: Filter): void {
    [filter, offset, ticked] = [name, 0, []];
  }

  const rows = new Rows(() => items, keyOf);
  const chosen = $derived(items.filter((item) => ticked.includes(keyOf(item))));
  const fitting = (action: Action): ReviewItem[] => chosen.filter((item) => item.permits[action]?.in_bulk);
  function setTicked(key: string, isOn: boolean): void {
    ticked = isOn ? [...ticked, key] : ticked.filter((other) => other !== key);
  }

  /** What can be done at once to some of the ticked requests, on the terms of the one that it costs most. */
  const offers = $derived(
    [...new Set(chosen.flatMap((item) => item.actions))].flatMap((action) => {
      const permits = fitting(action).flatMap((item) => item.permits[action] ?? []);
      const permit = permits.find(({ costs_tag }) => costs_tag) ?? permits[0];
      return permit ? [{ action, permit }] : [];
    }),
  );

  $effect(() => {
    if (text) offset = 0;
  });

  // A filter that has been worked through gives way to the whole list.
  $effect(() => {
    if (review.value && count(filter) === 0) filter = 'all';
  });

  async function decide(action: Action, note: string | null = null): Promise<void> {
    const requests = fitting(action);
    const decision = { action } as Decision;
    const ids = requests.filter((item) => !item.station).map((item) => item.id);
    if (ids.length > 0) announce(t('requests-decided', { count: await call('DecideMany', { ids, decision, note }) }));
    if (ids.length < requests.length) await decideRemote(requests, decision, note);
    ticked = [];
  }

  async function exportDoubts(): Promise<void> {
    const file = await pickDestination(t('doubts-file'), 'xlsx', 'csv');
    if (file) announce(t('doubts-exported', { count: await call('ExportDoubts', { file }) }));
  }

  function begin(action: Action, permit: Permit): void {
    if (permit.needs_reason) asking = { action, permit, note: '' };
    else void task.run(() => decide(action));
  }
</script>

{#if review.value?.partial}<Note tone="warn" text="{t('only-this-station')} {explain(review.value.partial)[0]}" />{/if}
{#if review.value}<LostWork loss={review.value.loss} suspects={review.value.suspect_tags} />{/if}
<Pending live={review} />
{#if task.problem}<Note problem={task.problem} />{/if}
{#if count('all') + count('pending') > 0 || text}
  <div class="row bar">
    {#if offers.length > 0}
      <b class="grow">{t('ticked', { count: chosen.length })}</b>
      {#each offers as { action, permit } (action)}
        <button
          class={{ primary: !permit.needs_reason, danger: permit.costs_tag }}
          onclick={() => begin(action, permit)}
        >
          {t(wordsFor(action, permit))} ({fitting(action).length})
        </button>
      {/each}
    {:else}
      <Tabs
        names={filters}
        value={filter}
        label={(name) => `${words(name)} · ${number(count(name))}`}
        onchange={show}
      />
      <span class="grow"></span>
      {#if filter === 'in_doubt'}
        <button class="compact quiet" onclick={() => task.run(exportDoubts)}>{t('export-doubts')}</button>
      {/if}
    {/if}
  </div>
{/if}
{#if filter === 'pending'}
  <RequestTable requests={review.value?.pending ?? []} />
  <Pager bind:offset total={count(filter)} />
{:else if count('all') > 0}
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>
            <input
              type="checkbox"
              aria-label={t('tick-all')}
              bind:checked={
                () => items.length > 0 && items.every((item) => ticked.includes(keyOf(item))),
                (all) => (ticked = all ? items.map(keyOf) : [])
              }
            />
          </th>
          <th>{t('request')}</th>
          {#if status().hub?.supervises}<th>{t('station')}</th>{/if}
          <th>{t('why-here')}</th>
          <th>{t('opened')}</th>
          <th><span class="unseen">{t('actions')}</span></th>
        </tr>
      </thead>
      <tbody>
        {#each rows.shown as item (`${keyOf(item)} ${item.concern}`)}
          <tr>
            <td class="tight">
              <input
                type="checkbox"
                aria-label={item.placa ?? item.subject}
                bind:checked={() => ticked.includes(keyOf(item)), (isOn) => setTicked(keyOf(item), isOn)}
              />
            </td>
            <RequestCell request={item} />
            {#if status().hub?.supervises}
              <td>
                {#if item.station}<Owner station={item.station} />{:else}{t('this-station')}{/if}
              </td>
            {/if}
            <td>
              <Badge
                tone={item.concern === 'refused' ? 'bad' : item.concern === 'approval' ? 'wait' : 'warn'}
                text={t(`concern-${item.concern}`)}
              />
              <Remarks request={item} />
              {#if item.waits_for && (item.waits_for === 'delivery' || item.concern === 'overdue')}<p class="small">
                  {t(`wait-${item.waits_for}`)}
                </p>{/if}
            </td>
            <td class="tight muted" title={moment(item.opened_at)}>
              {relative(item.opened_at)}<br /><span class="small">{item.opened_by}</span>
            </td>
            <td class="tight">
              <button class="compact" onclick={() => openRequest(item.id, item.station?.name)}>{t('open')}</button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <Pager bind:offset total={count(filter)} />
{:else if review.value && !review.value.loss}
  <Empty message={text ? 'nothing-found' : 'queue-empty-attention'} />
{/if}

{#if asking}
  {const { action, permit, note } = $derived(asking)}
  <Dialog
    title="{t(wordsFor(action, permit))} ({fitting(action).length})"
    action={t(wordsFor(action, permit))}
    danger={permit.costs_tag}
    onsubmit={() => decide(action, note)}
    onclose={() => (asking = undefined)}
  >
    <p>{hint(wordsFor(action, permit))}</p>
    <label class="field">{t('reason')}<input bind:value={asking.note} /></label>
  </Dialog>
{/if}

<style>
  /* What can be done with the ticked rows stays in view above a long list. */
  .bar {
    position: sticky;
    top: -1rem;
    z-index: 1;
    min-height: 3.2rem;
    margin: -0.4rem 0;
    background: var(--page);
  }

  input[type='checkbox'] {
    display: block;
    width: 1.5rem;
    height: 1.5rem;
  }
</style>
