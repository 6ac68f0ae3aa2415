<script lang="ts">
  import { announce, getStatus, go } from '../../app.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import { job, type Form } from '../install/form.svelte';

  /** The fields that no longer hold after each change. One with none gets no new tag. */
  const OUTDATED = {
    replated: ['placa'],
    sold: ['proprietario_nome', 'proprietario_documento', 'telefone'],
    gone: null,
  };
  type Change = keyof typeof OUTDATED;

  const { tid, form, onclose }: { tid: string; form: Form; onclose: () => void } = $props();
  const status = getStatus();
  let change = $state<Change>('replated');
  const outdated = $derived(OUTDATED[change]);

  async function begin(): Promise<void> {
    const reason = t(`change-reason-${change}`);
    if (!outdated) return call('CancelTag', { tid, reason }).then(() => announce(t('cancellation-asked')));
    const kept = Object.entries(form).filter(([name]) => !outdated.includes(name));
    job.begin({ is: 'replacement', tid }, Object.fromEntries(kept), 'previous', reason);
    go('install');
  }
</script>

<Dialog
  title={t('sold-or-replated-title', { placa: form.placa ?? '' })}
  action={t(outdated ? 'go-on-to-new-tag' : 'action-cancel')}
  danger={!outdated}
  onsubmit={begin}
  {onclose}
>
  {#each Object.keys(OUTDATED) as name (name)}
    <label class="check">
      <input type="radio" name="change" value={name} bind:group={change} />{t(`change-${name}`)}
    </label>
  {/each}
  <Note tone="warn" text={t(outdated ? 'cost-of-new-tag' : 'cost-of-cancelling', { tid })} />
  <p class="muted">{hint(outdated ? 'cost-of-new-tag' : 'cost-of-cancelling', { count: status().stock.ready })}</p>
</Dialog>
