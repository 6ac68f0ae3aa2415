<script lang="ts">
  import X from '@lucide/svelte/icons/x';

  import { Live } from '../../live.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import { job } from './form.svelte';

  const drafts = new Live(() => call('ListDrafts', {}));
  const parked = $derived(drafts.value?.filter((draft) => draft.id !== job.draft) ?? []);
</script>

{#if parked.length > 0}
  <section class="card" aria-labelledby="parked">
    <h2 id="parked" class="muted small">{t('parked')}</h2>
    {#each parked as { id, form } (id)}
      {const name = $derived(form.placa?.toUpperCase() ?? t('no-plate'))}
      <div>
        <button class="compact quiet grow" onclick={() => job.start({ ...form }, { draft: id })}>
          <b class="mono">{name}</b> <span class="muted">{form.proprietario_nome}</span>
        </button>
        <button
          class="compact quiet"
          aria-label={t('discard', { name })}
          onclick={() => call('SaveDraft', { draft: { id, form: {} } })}
        >
          <X size={15} />
        </button>
      </div>
    {/each}
  </section>
{/if}

<style>
  section {
    padding: 0.6rem 0.4rem;
  }

  h2 {
    padding: 0 0.6rem 0.2rem;
  }

  div {
    display: flex;
  }

  .grow {
    justify-content: flex-start;
  }

  b {
    flex: none;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
  }
</style>
