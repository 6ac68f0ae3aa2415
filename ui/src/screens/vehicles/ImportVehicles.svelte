<script lang="ts">
  import Badge from '../../parts/Badge.svelte';
  import { ownColumns, t } from '../../text.svelte';
  import type { FleetPreview } from '../../types';

  const { preview, label }: { preview: FleetPreview; label: (field: string) => string } = $props();
</script>

<div class="card">
  <table>
    <thead><tr><th>{t('field-placa')}</th><th>{t('vehicle')}</th><th>{t('what-it-lacks')}</th></tr></thead>
    <tbody>
      {#each preview.first_vehicles as { form, own, lacks } (form.placa)}
        <tr>
          <td class="tight"><b class="mono">{form.placa}</b></td>
          <td>
            {[form.marca_modelo, form.proprietario_nome].filter(Boolean).join(' · ')}
            <p class="muted small">{ownColumns(own)}</p>
          </td>
          <td>
            {#if lacks.length > 0}{lacks.map(label).join(', ')}{:else}<Badge
                tone="good"
                text={t('ready-to-fit')}
              />{/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if preview.vehicles > preview.first_vehicles.length}
  <p class="muted">{t('showing-first', { shown: preview.first_vehicles.length, total: preview.vehicles })}</p>
{/if}
