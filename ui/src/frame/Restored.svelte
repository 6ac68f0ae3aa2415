<script lang="ts">
  import Dialog from '../parts/Dialog.svelte';
  import Note from '../parts/Note.svelte';
  import { hint, lossProblem, t } from '../text.svelte';
  import type { Restored } from '../types';

  /** Left by the restore that reloaded the page. */
  let restored = $state.raw(JSON.parse(sessionStorage.getItem('restored') ?? 'null') as Restored | null);
  sessionStorage.removeItem('restored');
</script>

{#if restored}
  <Dialog title={t('restore-done')} action={t('close')} onclose={() => (restored = null)}>
    <p>{hint('restore-done', { count: restored.salvaged })}</p>
    {#if restored.lost}<Note tone="warn" problem={lossProblem(restored.lost)} />{/if}
    {#if restored.suspect > 0}<Note tone="warn" text={t('suspect-tags', { count: restored.suspect })} />{/if}
    {#if restored.in_doubt > 0}<Note tone="warn" text={t('restore-doubts', { count: restored.in_doubt })} />{/if}
  </Dialog>
{/if}
