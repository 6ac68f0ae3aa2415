<script lang="ts">
  const { tid }: { tid: string } = $props();

  /** Tags of one batch differ only at the end, which is what people compare. */
  const TELLING = 6;
</script>

<span class="mono"><span class="muted">{tid.slice(0, -TELLING)}</span><b>{tid.slice(-TELLING)}</b></span>
