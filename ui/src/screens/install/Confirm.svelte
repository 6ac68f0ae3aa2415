<script lang="ts">
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import Plate from '../../parts/Plate.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { explain, hint, t } from '../../text.svelte';
  import type { FormCheck, TagSource } from '../../types';
  import { job } from './form.svelte';

  const { source, tid, check, onclose }: { source: TagSource; tid: string; check: FormCheck; onclose: () => void } =
    $props();
  const warnings = $derived(Object.entries(check.warnings));
  let accepted = $state<string[]>([]);
  let replacing = $state('');

  async function bind(): Promise<void> {
    job.bound(
      (
        await call('BindTag', {
          tag: source,
          form: check.clean,
          accepted,
          undoable: true,
          replacing: replacing || null,
        })
      ).id,
    );
  }
</script>

<Dialog
  title={t('confirm-title')}
  action={t('confirm-bind')}
  ready={accepted.length === warnings.length && (!check.replaces || replacing.trim() !== '')}
  onsubmit={bind}
  {onclose}
>
  <div class="stack subject">
    <Plate placa={check.clean.placa ?? ''} />
    <p class="tid"><TagId {tid} /></p>
    <p>
      <b>{check.clean.proprietario_nome}</b><br />
      <span class="muted">{[check.clean.marca_modelo, check.clean.chassi].filter(Boolean).join(' · ')}</span>
    </p>
  </div>
  {#if check.replaces}
    <Note tone="warn" text={t('replaces', { tid: check.replaces })} />
    <label class="field">{t('replace-reason')}<input maxlength="60" bind:value={replacing} /></label>
  {/if}
  {#each warnings as [name, problem] (name)}
    <label class="check">
      <input type="checkbox" value={name} bind:group={accepted} />
      <span>
        <b>{t(`field-${name}`)}: {check.clean[name]}.</b>
        {explain(problem)[0]}
        {t(problem.code === 'vehicle-fitted-elsewhere' ? 'that-tag-is-cancelled' : 'checked-against-crlv')}
      </span>
    </label>
  {/each}
  <p class="muted small">{hint('confirm-title')}</p>
</Dialog>

<style>
  .subject {
    padding: 0.6rem 0;
    text-align: center;
  }

  .tid {
    font-size: 1.7rem;
  }

  .check {
    padding: 0.6rem 0.8rem;
    border-radius: 9px;
    background: var(--warn-soft);
  }
</style>
