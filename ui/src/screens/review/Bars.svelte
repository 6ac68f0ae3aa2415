<script lang="ts">
  import { number, t } from '../../text.svelte';

  /** Every bar carries its number, so the chart is also its own table. */
  const { title, bars, upright = false }: { title: string; bars: [string, number][]; upright?: boolean } = $props();
  const most = $derived(Math.max(1, ...bars.map(([, value]) => value)));
</script>

<figure class="card">
  <figcaption><h2>{title}</h2></figcaption>
  <ul class={{ upright }}>
    {#each bars.some(([, value]) => value > 0) ? bars : [] as [label, value], index (index)}
      <li style:--share={value / most}>
        <span class="muted label">{label}</span>
        <span class="bar"></span>
        <b>{number(value)}</b>
      </li>
    {:else}
      <li class="muted none">{t('nothing-in-period')}</li>
    {/each}
  </ul>
</figure>

<style>
  figure {
    min-width: 0;
    padding: 0.8rem 1rem;
  }

  h2 {
    margin-bottom: 0.5rem;
    font-size: 0.95rem;
  }

  ul {
    display: flex;
    flex-direction: column;
    gap: 0.25rem;
    padding: 0;
    font-size: 0.82rem;
    font-variant-numeric: tabular-nums;
    list-style: none;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }

  .label {
    flex: 0 0 42%;
  }

  .bar {
    width: calc(var(--share) * 42%);
    height: 0.75rem;
    border-radius: 3px;
    background: var(--accent);
  }

  .upright {
    flex-direction: row;
  }

  .upright li {
    flex: 1;
    flex-direction: column-reverse;
    gap: 0.15rem;
    min-width: 0;
    height: 8.6rem;
  }

  .upright .none {
    justify-content: center;
  }

  .upright .label {
    flex: none;
    width: 100%;
    border-top: 1px solid var(--line);
    text-align: center;
  }

  .upright .bar {
    width: 70%;
    height: calc(var(--share) * 5.8rem);
  }
</style>
