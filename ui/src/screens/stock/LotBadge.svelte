<script lang="ts">
  import { place } from '../../app.svelte';
  import Badge from '../../parts/Badge.svelte';
  import { t } from '../../text.svelte';
  import type { LotView } from '../../types';

  const { lot }: { lot: LotView } = $props();
  const TONES = { asked: 'wait', received: 'warn', confirmed: 'good', cancelled: 'bad' } as const;
</script>

<Badge tone={TONES[lot.state]} text={t(`lot-${lot.state}`)} />
{#if lot.request}
  {const { id, operation, state } = $derived(lot.request)}
  <button class="compact quiet" onclick={() => (place.request = id)}>
    {t(`operation-${operation}`)}: {t(`state-${state}`)}
  </button>
{/if}
