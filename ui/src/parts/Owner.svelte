<script lang="ts">
  import { moment, relative, t } from '../text.svelte';
  import type { OwningStation } from '../types';

  const { station }: { station: OwningStation } = $props();
</script>

{station.name}
{#if station.heard_at}
  <span class="muted small" title={moment(station.heard_at)}>{t('heard', { when: relative(station.heard_at) })}</span>
{/if}

<style>
  span {
    display: block;
  }
</style>
