<script lang="ts">
  import { authenticity } from '../text.svelte';
  import { AUTHENTICITY_TONES } from '../tones';
  import type { Authenticity } from '../types';
  import RowIcon from './RowIcon.svelte';

  const { crlv }: { crlv: Authenticity } = $props();
  const tone = $derived(AUTHENTICITY_TONES[crlv.is]);
</script>

<span class={tone}><RowIcon name={tone} size={16} /> {authenticity(crlv)}</span>

<style>
  span {
    color: var(--tone);
    font-weight: 560;
  }

  span > :global(svg) {
    vertical-align: -2px;
  }
</style>
