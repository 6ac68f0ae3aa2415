<script lang="ts">
  import { Live } from '../../live.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import { job } from './form.svelte';

  const MOST = 5;

  const { form, sources } = $derived(job.draft);
  /** Only a plate that is being typed into an empty form is looked up. */
  const text = $derived(sources.placa || form.renavam ? '' : (form.placa ?? ''));
  const matches = new Live(() => call('Search', { text }));
  const vehicles = $derived(text ? (matches.value?.vehicles.slice(0, MOST) ?? []) : []);
</script>

{#if vehicles.length > 0}
  <div class="card" role="group" aria-label={t('known-vehicles')}>
    {#each vehicles as { form }, index (index)}
      <button type="button" class="quiet" onclick={() => job.fill(form, 'fleet')}>
        <b class="mono">{form.placa}</b>
        <span class="muted small">{[form.marca_modelo, form.proprietario_nome].filter(Boolean).join(' · ')}</span>
      </button>
    {/each}
  </div>
{/if}

<style>
  div {
    position: absolute;
    z-index: 1;
    display: none;
    width: 26rem;
    margin-top: 0.3rem;
    padding: 0.3rem;
    box-shadow: var(--shadow);
  }

  :global(:focus-within) > div,
  div:hover {
    display: grid;
  }

  button {
    justify-content: flex-start;
    min-width: 0;
  }

  b {
    flex: none;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
</style>
