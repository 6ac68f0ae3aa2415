<script lang="ts">
  import { number } from '../text.svelte';

  const { label, value, remark }: { label: string; value: number; remark?: string } = $props();
</script>

<p class="card grow">
  <span class="muted small">{label}</span>
  <b>{number(value)}</b>
  {#if remark}<span class="muted small">{remark}</span>{/if}
</p>

<style>
  p {
    display: flex;
    flex-direction: column;
    align-self: stretch;
    padding: 0.7rem 1rem;
  }

  b {
    font-size: 2rem;
    font-weight: 640;
    font-variant-numeric: tabular-nums;
    line-height: 1.2;
  }

  @media (height < 600px) {
    p {
      padding: 0.35rem 0.8rem;
    }

    b {
      font-size: 1.3rem;
    }
  }
</style>
