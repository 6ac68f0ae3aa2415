<script lang="ts">
  import { go, place } from '../../app.svelte';
  import Badge from '../../parts/Badge.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { t } from '../../text.svelte';
  import { TAG_TONES } from '../../tones';
  import type { TagView, VehicleView } from '../../types';
  import { job, type Form } from '../install/form.svelte';

  /** A `plain` table offers no actions. */
  const {
    vehicles,
    tags = [],
    plain = false,
  }: { vehicles: VehicleView[]; tags?: TagView[]; plain?: boolean } = $props();
  const rows = $derived([
    ...vehicles,
    ...tags.map((tag) => ({ form: (tag.placa ? { placa: tag.placa } : {}) as Form, tags: [tag] })),
  ]);

  function install(form: Form): void {
    job.park();
    job.start({ ...form }, { source: 'fleet' });
    go('install');
  }
</script>

<div class="card">
  <table>
    <thead>
      <tr>
        <th>{t('field-placa')}</th><th>{t('vehicle')}</th><th>{t('tag')}</th><th>
          <span class="unseen">{t('actions')}</span>
        </th>
      </tr>
    </thead>
    <tbody>
      {#each rows as { form, tags }, index (index)}
        {const live = $derived(tags.find((tag) => tag.state === 'fitted' || tag.state === 'bound'))}
        <tr>
          <td class="tight"><b class="mono">{form.placa}</b></td>
          <td>{form.marca_modelo}<br /><span class="muted small">{form.proprietario_nome}</span></td>
          <td class="tight">
            {#each tags as { tid, state, request } (tid)}
              <p>
                <button
                  class="compact quiet"
                  title={t('history')}
                  disabled={request === null}
                  onclick={() => (place.request = request ?? undefined)}
                >
                  <TagId {tid} />
                </button>
                <Badge tone={TAG_TONES[state]} text={t(`tag-${state}`)} />
              </p>
            {/each}
          </td>
          <td class="tight">
            {#if !plain && index < vehicles.length && live?.state !== 'fitted'}
              <button class="compact" onclick={() => install(form)}>
                {t(live ? 'replace-tag' : 'screen-install')}
              </button>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
