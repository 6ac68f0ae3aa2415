<script lang="ts">
  import type { Snippet } from 'svelte';

  import { getStatus } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Empty from '../../parts/Empty.svelte';
  import Note from '../../parts/Note.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import { call, control } from '../../shell';
  import { hint, number, t } from '../../text.svelte';
  import type { LotView } from '../../types';
  import LotBadge from './LotBadge.svelte';

  const { heading, onopen }: { heading: Snippet; onopen: (sale: string) => void } = $props();
  const status = getStatus();
  const task = new Task();
  let offset = $state(0);
  let receiving = $state<{ sale: string }>();
  const list = new Live(() => call('ListLots', { page: { offset, limit: PAGE_SIZE } }));

  /** A refused enquiry leaves no lot, so its reason is shown here. */
  let asked = $state<number>();
  const enquiry = new Live(async () => (asked === undefined ? undefined : call('GetRequest', { id: asked })));
  const problem = $derived(
    task.problem ?? list.problem ?? (enquiry.value?.state === 'refused' ? enquiry.value.reason : undefined),
  );

  function uses({ listed, by_state }: LotView): string {
    const unused = Object.values(by_state).reduce((left, count) => left - count, listed);
    const counts = Object.entries({ blank: unused, ...by_state }).filter(([, count]) => count > 0);
    return counts.map(([state, count]) => `${t(`tag-${state}`)}: ${number(count)}`).join(' · ');
  }
</script>

<div class="row">
  {@render heading()}
  {#if status().environment === 'treinamento'}
    <button class="quiet" onclick={() => task.run(() => control({ control: 'sample_lot' }))}>{t('sample-lot')}</button>
  {/if}
  <button class="primary" onclick={() => (receiving = { sale: '' })}>{t('receive-lot')}</button>
</div>
{#if problem}<Note {problem} />{/if}
{#if list.value?.lots.length}
  <div class="card">
    <table>
      <thead>
        <tr>
          <th>{t('sale')}</th><th>{t('state')}</th><th>{t('stock-tags')}</th>
          <th><span class="unseen">{t('actions')}</span></th>
        </tr>
      </thead>
      <tbody>
        {#each list.value.lots as lot (lot.sale)}
          <tr>
            <td class="mono">{lot.sale}</td>
            <td><LotBadge {lot} /></td>
            <td>{uses(lot)}</td>
            <td class="tight">
              {#if lot.actions.includes('check_lot')}
                <button class="compact" onclick={() => onopen(lot.sale)}>{t('action-check_lot')}</button>
              {/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <Pager bind:offset total={list.value.total} />
{:else if list.value}
  <Empty message="no-lots" />
{/if}

{#if receiving}
  {const { sale } = $derived(receiving)}
  <Dialog
    title={t('receive-lot')}
    action={t('receive-lot')}
    onsubmit={async () => (asked = (await call('ReceiveLot', { sale })).id)}
    onclose={() => (receiving = undefined)}
  >
    <p class="muted">{hint('receive-lot')}</p>
    <label class="field">{t('sale-number')}<input class="mono" bind:value={receiving.sale} /></label>
  </Dialog>
{/if}
