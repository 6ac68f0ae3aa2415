<script lang="ts">
  import { splitTid, t } from '../text.svelte';
  import type { RequestView } from '../types';

  const { request }: { request: RequestView } = $props();
  const { operation, placa, customer, tid, subject } = $derived(request);
</script>

<td>
  <span class="what">{t(`operation-${operation}`)} <b class="mono">{placa}</b></span>
  <p class="small" title={[customer, subject].filter(Boolean).join(' · ')}>
    <span class="mono muted">{tid ? `…${splitTid(tid)[1]}` : subject}</span>
    {customer}
  </p>
</td>

<style>
  td {
    width: min(25rem, 30vw);
    max-width: min(25rem, 30vw);
  }

  .what {
    white-space: nowrap;
  }

  p {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
