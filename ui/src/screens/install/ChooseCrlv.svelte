<script lang="ts">
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { hint, t } from '../../text.svelte';
  import type { Crlv, CrlvsFound } from '../../types';

  interface Props {
    found: CrlvsFound;
    onchoose: (crlv: Crlv) => Promise<void>;
    onclose: () => void;
  }

  const { found, onchoose, onclose }: Props = $props();
  let chosen = $state(0);

  async function choose(): Promise<void> {
    const crlv = found.crlvs[chosen];
    if (crlv) await onchoose(crlv);
  }
</script>

<Dialog title={t('choose-crlv')} action={t('use-crlv')} onsubmit={choose} {onclose}>
  {#each found.crlvs as { form }, index (index)}
    <label class="check">
      <input type="radio" name="crlv" value={index} bind:group={chosen} />
      <span>
        <b class="mono">{form.placa}</b>
        {[form.tipo, form.marca_modelo, form.exercicio].filter(Boolean).join(' · ')}
      </span>
    </label>
  {/each}
  {#each found.problems.slice(0, 3) as problem, index (index)}
    <Note {problem} tone="warn" />
  {/each}
  {#if found.crlvs.length > 1}<p class="muted small">{hint('choose-crlv')}</p>{/if}
</Dialog>
