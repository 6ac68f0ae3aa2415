<script lang="ts">
  import { explain, t } from '../../text.svelte';
  import type { FleetFix, FleetPreview } from '../../types';

  const { preview, onfix }: { preview: FleetPreview; onfix: (fix: FleetFix) => void } = $props();
  const { problems, first_problems, columns } = $derived(preview);
  const hasWeights = $derived(first_problems.some(({ field }) => field?.endsWith('_kg')));
</script>

<div class="card">
  <table>
    <thead>
      <tr>
        <th>{t('where')}</th><th>{t('problem')}</th><th>{t('mend')}{hasWeights ? ` ${t('in-tonnes')}` : ''}</th>
      </tr>
    </thead>
    <tbody>
      {#each first_problems as { row, unit, placa, column, field, text, problem }, index (`${row} ${unit} ${index}`)}
        {const line = $derived(t('row', { row: String(row) }))}
        <tr>
          <td class="tight">
            <b class="mono">{placa}</b>
            {#if columns.length > 0 && row <= preview.last_row}{line}{/if}<br />
            <span class="muted small">{column === field ? t(`field-${field}`) : column}</span>
          </td>
          <td>{explain(problem).join(' ')}</td>
          <td class="mend">
            {#if field}
              <input
                aria-label="{t(`field-${field}`)}, {line}"
                value={text}
                onchange={(event) => onfix({ row, unit, field, text: event.currentTarget.value })}
              />
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if problems > first_problems.length}
  <p class="muted">{t('showing-first', { shown: first_problems.length, total: problems })}</p>
{/if}

<style>
  .mend {
    width: 16rem;
  }
</style>
