<script lang="ts">
  import { authenticity } from '../text.svelte';
  import { AUTHENTICITY_TONES, ICONS } from '../tones';
  import type { Authenticity } from '../types';

  const { crlv }: { crlv: Authenticity } = $props();
  const tone = $derived(AUTHENTICITY_TONES[crlv.is]);
  const Icon = $derived(ICONS[tone]);
</script>

<span class={tone}><Icon size={16} /> {authenticity(crlv)}</span>

<style>
  span {
    color: var(--tone);
    font-weight: 560;
  }

  span > :global(svg) {
    vertical-align: -2px;
  }
</style>
