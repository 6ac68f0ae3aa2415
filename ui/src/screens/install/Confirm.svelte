<script lang="ts" module>
  import type { Code, FormCheck, TypedTag } from '../../types';

  export type ChosenTag = { tid: string } & (
    | { from: 'programmer' }
    | { from: 'keyboard'; typed: TypedTag; needs_vouching: boolean }
    | { from: 'refusal'; request: number }
  );
</script>

<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';

  import Authenticity from '../../parts/Authenticity.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import Plate from '../../parts/Plate.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { explain, hint, t } from '../../text.svelte';
  import { job } from './form.svelte';

  /** What the person says in accepting a warning. */
  const PLEDGES: Partial<Record<Code, string>> = {
    'vehicle-fitted-elsewhere': 'that-tag-is-cancelled',
    'vehicle-has-refused-tag': 'that-tag-is-gone',
  };

  const { tag, check, onclose }: { tag: ChosenTag; check: FormCheck; onclose: () => void } = $props();
  const warnings = $derived(Object.entries(check.warnings));
  const needsVouching = $derived(tag.from === 'keyboard' && tag.needs_vouching);
  const accepted = new SvelteSet<string>();
  let vouched = $state(false);
  let reason = $state(job.draft.reason);

  async function bind(): Promise<void> {
    const replaces = check.replaces?.tid ?? null;
    const confirmed = {
      form: check.clean,
      accepted: [...accepted],
      undoable: true,
      replaces,
      replace_reason: reason.trim() || null,
    };
    const { id } =
      tag.from === 'refusal'
        ? await call('CorrectBinding', { request: tag.request, confirmed })
        : await call('BindTag', {
            tag: tag.from === 'keyboard' ? { from: tag.from, tag: tag.typed, vouched } : tag,
            confirmed,
          });
    job.bound(id);
  }
</script>

<Dialog
  title={t('confirm-title')}
  action={t('confirm-bind')}
  ready={accepted.size === warnings.length &&
    vouched === needsVouching &&
    (!check.replaces?.must_go || !!reason.trim())}
  onsubmit={bind}
  {onclose}
>
  <div class="stack subject">
    <Plate placa={check.clean.placa ?? ''} />
    <p class="tid"><TagId tid={tag.tid} /></p>
    <p>
      <b>{check.clean.proprietario_nome}</b><br />
      <span class="muted">{[check.clean.marca_modelo, check.clean.chassi].filter(Boolean).join(' · ')}</span>
    </p>
    {#if check.crlv}
      <p class="small">
        <Authenticity crlv={check.crlv} />
        {check.crlv.is === 'disputed' ? hint('authenticity-disputed') : ''}
      </p>
    {/if}
  </div>
  {#if check.replaces}
    <Note tone="warn" text={t(check.replaces.must_go ? 'replaces' : 'may-replace', { tid: check.replaces.tid })} />
    <label class="field">{t('replace-reason')}<input maxlength="60" bind:value={reason} /></label>
  {/if}
  {#if needsVouching}
    <label class="check"><input type="checkbox" bind:checked={vouched} /><span>{t('vouch-for-tag')}</span></label>
  {/if}
  {#each warnings as [name, problem] (name)}
    <label class="check">
      <input
        type="checkbox"
        bind:checked={() => accepted.has(name), (isOn) => (isOn ? accepted.add(name) : accepted.delete(name))}
      />
      <span>
        <b>{t(`field-${name}`)}: {check.clean[name]}.</b>
        {explain(problem)[0]}
        {t(PLEDGES[problem.code] ?? 'checked-against-crlv')}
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
