<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import FileText from '@lucide/svelte/icons/file-text';
  import Table from '@lucide/svelte/icons/table';
  import { untrack } from 'svelte';

  import { isDialogOpen } from '../../app.svelte';
  import { explain, t } from '../../text.svelte';
  import { ICONS } from '../../tones';
  import type { Field, FieldSpec } from '../../types';
  import { job } from './form.svelte';
  import KnownVehicles from './KnownVehicles.svelte';

  const { spec, width }: { spec: FieldSpec; width: number } = $props();
  const { name, required, choices, label, example } = $derived(spec);
  const finding = $derived(job.finding(name));
  const tone = $derived(finding?.blocks ? 'bad' : 'warn');
  const Icon = $derived(ICONS[tone]);

  const source = $derived(job.draft.sources[name]);
  const signed = $derived(job.check.signed[name as Field]);

  const draftId = $derived(job.draft.id);
  let input = $state<HTMLInputElement>();

  // Each new form starts in its plate.
  $effect(() => {
    void draftId;
    if (name === 'placa' && !untrack(isDialogOpen)) input?.focus({ preventScroll: true });
  });

  function leave({ relatedTarget }: FocusEvent): void {
    const isToSuggestion = relatedTarget instanceof Node && input?.closest('div')?.contains(relatedTarget);
    if (!isToSuggestion) void job.review(job.draft.form[name] ? [name] : []);
  }

  const SOURCES = { crlv: FileText, fleet: Table, previous: Copy };
  const IDENTIFIERS = ['placa', 'renavam', 'chassi', 'uf', 'proprietario_documento'];
</script>

<div style:grid-column="span {width}" class={finding && tone}>
  <label class="field">
    <span class="caption">
      <span class="words">{label ?? t(`field-${name}`)}</span>
      {#if required}<span aria-hidden="true">*</span>{/if}
      {#if source}
        {const Mark = $derived(SOURCES[source])}
        <span class="source" title={t(`source-${source}`)}>
          <Mark size={14} aria-label={t(`source-${source}`)} role="img" />
        </span>
      {/if}
    </span>
    <input
      bind:this={input}
      {name}
      {required}
      class={{ identifier: IDENTIFIERS.includes(name) }}
      autocomplete="off"
      spellcheck="false"
      placeholder={example}
      list={choices.length > 0 ? `choices-${name}` : undefined}
      aria-invalid={finding?.blocks}
      aria-describedby={[finding && `finding-${name}`, signed && `signed-${name}`].filter(Boolean).join(' ') ||
        undefined}
      bind:value={() => job.draft.form[name] ?? '', (text) => job.type(name, text)}
      onblur={leave}
    />
  </label>
  {#if name === 'placa' && input}<KnownVehicles {input} />{/if}
  {#if choices.length > 0}
    <datalist id="choices-{name}">
      {#each choices as choice (choice)}<option value={choice}></option>{/each}
    </datalist>
  {/if}
  {#if finding}<p id="finding-{name}"><Icon size={13} /> {explain(finding.problem).join(' ')}</p>{/if}
  {#if signed}<p id="signed-{name}" class="warn">{t('signed-value')} <b>{signed}</b></p>{/if}
</div>

<style>
  div {
    position: relative;
  }

  .caption {
    display: flex;
    gap: 0.25rem;
  }

  .source {
    display: flex;
    align-items: center;
    color: var(--accent);
  }

  .words {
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
