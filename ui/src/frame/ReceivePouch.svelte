<script lang="ts">
  import { onMount } from 'svelte';

  import { Task } from '../live.svelte';
  import Dialog from '../parts/Dialog.svelte';
  import Note from '../parts/Note.svelte';
  import PouchSummary from '../parts/PouchSummary.svelte';
  import { call } from '../shell';
  import { hint, t } from '../text.svelte';
  import type { PouchReceived } from '../types';

  const { path, onclose }: { path: string; onclose: () => void } = $props();
  const task = new Task();
  let received = $state.raw<PouchReceived>();

  onMount(() => void task.run(async () => (received = await call('ReceivePouch', { path }))));
</script>

<Dialog
  title={received ? t('pouch-received-from', { name: received.from }) : t('receive-pouch')}
  action={t('close')}
  {onclose}
>
  {#if task.problem}
    <Note problem={task.problem} />
  {:else if received}
    {const { requests, in_doubt, outcomes, tags, pictures, vehicles, already, declined } = $derived(received)}
    <PouchSummary
      counts={{ requests, in_doubt, outcomes, tags, pictures, vehicles, profile: Number(received.profile), already }}
      {declined}
    />
    {#if received.profile_problem}<Note problem={received.profile_problem} tone="warn" />{/if}
    {#if requests + declined.length > 0}<p class="muted">{hint('pouch-received-from')}</p>{/if}
  {:else}
    <Note tone="wait" text={t('working')} />
  {/if}
</Dialog>
