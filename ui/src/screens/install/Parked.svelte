<script lang="ts">
  import X from '@lucide/svelte/icons/x';

  import { Live } from '../../live.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import type { Draft } from '../../types';
  import Discard from './Discard.svelte';
  import { job } from './form.svelte';

  const drafts = new Live(() => call('ListDrafts', {}));
  const parked = $derived(drafts.value?.filter((draft) => draft.id !== job.draft.id) ?? []);
  let discarding = $state.raw<Draft>();
</script>

{#if parked.length > 0}
  <section class="card" aria-labelledby="parked">
    <h2 id="parked" class="muted small">{t('parked')}</h2>
    {#each parked as draft (draft.id)}
      {const { form, purpose } = $derived(draft)}
      {const name = $derived(form.placa?.toUpperCase() ?? t('no-plate'))}
      <div>
        <button class="compact quiet grow" onclick={() => job.resume(draft)}>
          <b class="mono">{name}</b>
          <span class="muted">{purpose.is === 'new' ? form.proprietario_nome : t(`purpose-${purpose.is}`)}</span>
        </button>
        <button class="compact quiet" aria-label={t('discard', { name })} onclick={() => (discarding = draft)}>
          <X size={15} />
        </button>
      </div>
    {/each}
  </section>
{/if}
{#if discarding}
  {const draft = $derived(discarding)}
  <Discard
    {draft}
    ondiscard={() => call('SaveDraft', { draft: { ...draft, form: {} } })}
    onclose={() => (discarding = undefined)}
  />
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
