<script lang="ts">
  import { explain, t } from '../text.svelte';
  import type { Declined } from '../types';

  /** Each count is named by the message `pouch-NAME`. */
  const { counts, declined = [] }: { counts: Record<string, number>; declined?: Declined[] } = $props();
  const shown = $derived(Object.entries({ ...counts, declined: declined.length }).filter(([, count]) => count > 0));
</script>

<ul class="stack">
  {#each shown as [name, count] (name)}
    <li>{t(`pouch-${name}`, { count })}</li>
  {:else}
    <li>{t('pouch-nothing')}</li>
  {/each}
  {#each declined as { tid, placa, problem } (tid)}
    <li class="small"><b class="mono">{placa ?? tid}</b> <span class="muted">{explain(problem)[0]}</span></li>
  {/each}
</ul>

<style>
  ul {
    max-height: 50vh;
    margin: 0;
    padding: 0;
    overflow-y: auto;
    gap: 0.4rem;
    list-style: none;
  }
</style>
