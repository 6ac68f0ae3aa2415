<script lang="ts">
  import { hint, t } from '../text.svelte';
  import type { TypedTag } from '../types';
  import Dialog from './Dialog.svelte';

  const { onsubmit, onclose }: { onsubmit: (tag: TypedTag) => Promise<unknown>; onclose: () => void } = $props();
  const tag = $state({ id: '', again: '' });
  let second: HTMLInputElement;

  // A scanner ends with Enter, which here leads on to the second reading.
  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    second.focus();
  }
</script>

<Dialog title={t('type-tag')} action={t('use-this-tag')} onsubmit={() => onsubmit($state.snapshot(tag))} {onclose}>
  <p class="muted">{hint('type-tag')}</p>
  <label class="field">{t('tag-id')}<input class="mono" bind:value={tag.id} {onkeydown} /></label>
  <label class="field">{t('tag-id-again')}<input class="mono" bind:value={tag.again} bind:this={second} /></label>
</Dialog>
