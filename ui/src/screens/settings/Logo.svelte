<script lang="ts">
  import { jpegUrl, PICTURE_EXTENSIONS } from '../../base64';
  import { Live, Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFile } from '../../shell';
  import { t } from '../../text.svelte';

  const logo = new Live(() => call('GetLogo', {}));
  const task = new Task();

  async function pick(): Promise<void> {
    const path = await pickFile(...PICTURE_EXTENSIONS);
    if (path) await call('SetLogo', { path });
  }
</script>

<div class="row">
  {#if logo.value}<img src={jpegUrl(logo.value)} alt={t('logo')} />{/if}
  <button type="button" class="compact" onclick={() => task.run(pick)}>{t('pick-logo')}</button>
  {#if logo.value}
    <button type="button" class="compact quiet" onclick={() => task.run(() => call('SetLogo', { path: null }))}>
      {t('remove-logo')}
    </button>
  {/if}
</div>
{#if task.problem}<Note problem={task.problem} />{/if}

<style>
  img {
    max-width: 10rem;
    max-height: 3rem;
    border-radius: 4px;
  }
</style>
