<script lang="ts">
  import CameraIcon from '@lucide/svelte/icons/camera';
  import FileText from '@lucide/svelte/icons/file-text';

  import { getStatus } from '../../app.svelte';
  import type { Task } from '../../live.svelte';
  import Authenticity from '../../parts/Authenticity.svelte';
  import Camera from '../../parts/Camera.svelte';
  import { control, pickFiles } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import { AUTHENTICITY_TONES } from '../../tones';
  import { DOCUMENT_EXTENSIONS, type Reception } from './crlv.svelte';
  import { job } from './form.svelte';

  const { reception, task, hasScanner }: { reception: Reception; task: Task; hasScanner: boolean } = $props();
  const status = getStatus();
  const crlv = $derived(job.check.crlv);
  let isFilming = $state(false);

  const pick = async (): Promise<void> => reception.files((await pickFiles(...DOCUMENT_EXTENSIONS, 'zip')) ?? []);
  const sample = async (): Promise<void> => reception.files([(await control({ control: 'make_crlv' })).crlv]);
</script>

<div class={['row', crlv && AUTHENTICITY_TONES[crlv.is]]}>
  {#if !crlv}<FileText size={20} />{/if}
  <p class="grow small" role="status">
    {#if crlv}
      <Authenticity {crlv} />
      {crlv.is === 'unverified' && job.lacksKey ? t('crlv-no-key') : hint(`authenticity-${crlv.is}`)}
    {:else}
      <span class="muted">{t(hasScanner ? 'drop-or-scan-crlv' : 'drop-crlv')}</span>
    {/if}
  </p>
  {#if Object.keys(job.check.signed).length > 0}
    <button class="compact" onclick={() => job.restoreSigned()}>{t('restore-signed')}</button>
  {:else if status().environment === 'treinamento'}
    <button class="compact quiet" onclick={() => task.run(sample)}>{t('sample-truck')}</button>
  {/if}
  <button class="compact" onclick={() => (isFilming = true)}><CameraIcon size={16} />{t('camera')}</button>
  <button class="compact" onclick={() => task.run(pick)}>{t('pick-crlv')}</button>
</div>
{#if isFilming}
  <Camera
    title="camera-title"
    onframe={(frame) => reception.watch(frame, (found) => isFilming && task.run(() => reception.take(found, frame)))}
    onclose={() => (isFilming = false)}
  />
{/if}

<style>
  div {
    padding: 0.4rem 0.5rem 0.4rem 0.8rem;
    border: 1px dashed var(--edge);
    border-radius: 9px;
  }

  div:is(.good, .warn, .plain) {
    border-color: transparent;
    background: var(--tone-soft);
  }

  p {
    min-width: 12rem;
  }
</style>
