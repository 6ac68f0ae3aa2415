<script lang="ts">
  import { explain, t } from '../../text.svelte';
  import { ICONS } from '../../tones';
  import type { FieldSpec } from '../../types';
  import { job } from './form.svelte';

  const { spec, width }: { spec: FieldSpec; width: number } = $props();
  const { name, required, choices, label, example } = $derived(spec);
  const finding = $derived(job.finding(name));
  const tone = $derived(finding?.blocks ? 'bad' : 'warn');
  const Icon = $derived(ICONS[tone]);

  const IDENTIFIERS = ['placa', 'renavam', 'chassi', 'uf', 'proprietario_documento'];
</script>

<div style:grid-column="span {width}" class={finding && tone}>
  <label class="field">
    <span class="caption">
      {label ?? t(`field-${name}`)}{#if required}<span aria-hidden="true">&nbsp;*</span>{/if}
    </span>
    <input
      {name}
      {required}
      class={{ identifier: IDENTIFIERS.includes(name) }}
      autocomplete="off"
      spellcheck="false"
      placeholder={example}
      list={choices.length > 0 ? `choices-${name}` : undefined}
      aria-invalid={finding?.blocks}
      aria-describedby={finding && `finding-${name}`}
      bind:value={job.form[name]}
      oninput={() => job.editing(name)}
      onblur={() => job.review(job.form[name] ? [name] : [])}
    />
  </label>
  {#if choices.length > 0}
    <datalist id="choices-{name}">
      {#each choices as choice (choice)}<option value={choice}></option>{/each}
    </datalist>
  {/if}
  {#if finding}<p id="finding-{name}"><Icon size={13} /> {explain(finding.problem).join(' ')}</p>{/if}
</div>

<style>
  .caption {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  input.identifier {
    font-family: var(--mono);
    text-transform: uppercase;
  }

  :is(.bad, .warn) input {
    border-color: var(--tone);
    outline-color: var(--tone);
  }

  p {
    margin-top: 0.2rem;
    color: var(--tone);
    font-size: 0.82rem;
    line-height: 1.3;
  }

  p > :global(svg) {
    vertical-align: -2px;
  }
</style>
