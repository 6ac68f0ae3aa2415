<script lang="ts">
  import { announce, getStatus, isSupervisor, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import SaveReceipt from '../../parts/SaveReceipt.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call, pickFolder } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { RequestDetail, TagView } from '../../types';

  const { request, tag }: { request: RequestDetail; tag: TagView } = $props();
  const { id, placa, operation, state: standing } = $derived(request);
  const { tid } = $derived(tag);
  const status = getStatus();
  const task = new Task();
  let cancelling = $state<{ reason: string }>();

  async function exportEvidence(): Promise<void> {
    const parent = await pickFolder();
    if (parent)
      announce(t('messages-saved', { count: await call('ExportEvidence', { tid, folder: `${parent}/${tid}` }) }));
  }

  async function cancel(): Promise<void> {
    place.request = (await call('CancelTag', { tid, reason: cancelling?.reason ?? '' })).id;
  }
</script>

<div class="row">
  {#if operation === 'bind' && standing !== 'withdrawn' && standing !== 'abandoned'}<SaveReceipt
      {id}
      placa={placa ?? ''}
    />{/if}
  {#if isSupervisor(status())}<button class="compact quiet" onclick={() => task.run(exportEvidence)}>
      {t('export-evidence')}
    </button>{/if}
  {#if tag.can_cancel}<button class="compact quiet danger" onclick={() => (cancelling = { reason: '' })}>
      {t('cancel-tag')}
    </button>{/if}
</div>
{#if task.problem}<Note problem={task.problem} />{/if}

{#if cancelling}
  <Dialog
    title={t('cancel-tag')}
    action={t('cancel-tag')}
    danger
    onsubmit={cancel}
    onclose={() => (cancelling = undefined)}
  >
    <p><b class="mono">{tag.placa}</b> <TagId {tid} /></p>
    <p>{hint('cancel-tag')}</p>
    <label class="field">{t('reason')}<input maxlength="60" bind:value={cancelling.reason} /></label>
  </Dialog>
{/if}
