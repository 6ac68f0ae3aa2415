<script lang="ts">
  import { t } from '../../text.svelte';
  import type { Field, FieldSpec } from '../../types';
  import { job } from './form.svelte';
  import VehicleField from './VehicleField.svelte';

  const { fields }: { fields: FieldSpec[] } = $props();
  let expanded = $state(false);

  const isAsked = ({ name, required }: FieldSpec): boolean => required || name === 'telefone';
  /** Typing by hand asks only for what the contract requires. A form that has more shows all of it. */
  const full = $derived(
    expanded || fields.some((field) => !isAsked(field) && job.draft.form[field.name] !== undefined),
  );
  const shown = $derived(fields.filter((field) => full || isAsked(field)));

  /** The CRLV's two halves, top to bottom, with each field's width in twelfths. */
  const LEFT = {
    placa: 5,
    renavam: 7,
    exercicio: 3,
    ano_fabricacao: 5,
    ano_modelo: 4,
    marca_modelo: 12,
    especie: 5,
    tipo: 7,
    chassi: 9,
    uf: 3,
    cor: 6,
    combustivel: 6,
  } satisfies Partial<Record<Field, number>>;
  const RIGHT: Record<Exclude<Field, keyof typeof LEFT>, number> = {
    categoria: 6,
    capacidade_kg: 6,
    pbt_kg: 5,
    cmt_kg: 4,
    eixos: 3,
    motor: 12,
    carroceria: 12,
    proprietario_nome: 12,
    proprietario_documento: 6,
    telefone: 6,
  };
</script>

<div class="halves">
  {#each [LEFT, RIGHT] as half, index (index)}
    <div class="grid">
      {#each Object.entries(half) as [name, width] (name)}
        {const spec = $derived(shown.find((field) => field.name === name))}
        {#if spec}<VehicleField {spec} width={full || index === 0 ? width : 12} />{/if}
      {/each}
      {#each shown.filter((field) => field.label).filter((_, n) => n % 2 === index) as spec (spec.name)}
        <VehicleField {spec} width={12} />
      {/each}
    </div>
  {/each}
</div>
{#if !full}<button type="button" class="compact quiet" onclick={() => (expanded = true)}>{t('all-fields')}</button>{/if}

<style>
  button {
    margin-top: 0.8rem;
  }

  .halves {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(21rem, 1fr));
    align-items: start;
    gap: 0.7rem 1.8rem;
  }

  .grid {
    display: grid;
    grid-template-columns: repeat(12, minmax(0, 1fr));
    gap: 0.7rem 0.6rem;
  }
</style>
