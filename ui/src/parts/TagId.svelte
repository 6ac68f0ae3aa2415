<script lang="ts">
  import { splitTid } from '../text.svelte';

  const { tid }: { tid: string } = $props();
  const [start, end] = $derived(splitTid(tid));
</script>

<span class="mono"><span class="muted">{start}</span><b>{end}</b></span>
