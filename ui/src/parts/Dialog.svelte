<script lang="ts">
  import type { Snippet } from 'svelte';

  import { Task } from '../live.svelte';
  import { t } from '../text.svelte';
  import Job from './Job.svelte';
  import Note from './Note.svelte';

  interface Props {
    title: string;
    /** The label of the button that submits. */
    action: string;
    ready?: boolean;
    /** It costs a tag or data, for good. */
    danger?: boolean;
    wide?: boolean;
    /** The dialog closes when this succeeds, and shows its problem otherwise. Without it, the dialog only informs. */
    onsubmit?: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }

  const { title, action, ready = true, danger = false, wide = false, onsubmit, onclose, children }: Props = $props();
  const id = $props.id();
  const task = new Task();
  let dialog: HTMLDialogElement;

  $effect(() => {
    dialog.showModal();
    dialog.querySelector<HTMLElement>('input, textarea, select, [type="submit"]')?.focus();
  });

  async function submit(): Promise<void> {
    await onsubmit?.();
    dialog?.close();
  }
</script>

<dialog class={['card', { wide }]} bind:this={dialog} aria-labelledby={id} {onclose}>
  <form class="stack" onsubmit={task.submit(submit)}>
    <h2 {id}>{title}</h2>
    {@render children()}
    {#if task.busy}<Job />{/if}
    {#if task.problem}<Note problem={task.problem} />{/if}
    <div class="row">
      {#if onsubmit}<button type="button" onclick={() => dialog.close()}>{t('back')}</button>{/if}
      <button type="submit" class={['primary', { danger }]} disabled={!ready} aria-busy={task.busy}>{action}</button>
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: 33rem;
    margin: auto;
    padding: 1.4rem;
    color: inherit;
    box-shadow: var(--shadow);
    text-align: start;
    white-space: normal;
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 45%);
  }

  .row {
    justify-content: flex-end;
    margin-top: 0.4rem;
  }

  [aria-busy='true'] {
    opacity: 0.7;
    cursor: progress;
  }

  .wide {
    width: 56rem;
  }
</style>
