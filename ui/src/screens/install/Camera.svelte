<script lang="ts">
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { asProblem, call } from '../../shell';
  import { play } from '../../sounds';
  import { hint, t } from '../../text.svelte';
  import type { Code, CrlvsFound, DocumentSource, Problem } from '../../types';
  import { sourceOf } from './crlv.svelte';

  /** The pause between frames, which leaves the live view its share of a slow computer. */
  const PAUSE_MS = 80;
  /** A CRLV's code needs about three pixels to a module, so more is asked for than most cameras have. */
  const SIZE = { width: { ideal: 1920 }, height: { ideal: 1080 } };
  const CHOSEN = 'camera';
  /** What a frame gives while the person is still finding the code. */
  const NOT_YET: Code[] = ['code-unreadable', 'code-unrelated'];

  interface Props {
    onfound: (found: CrlvsFound, frame: DocumentSource) => void;
    onclose: () => void;
  }

  const { onfound, onclose }: Props = $props();
  let cameras = $state.raw<MediaDeviceInfo[]>([]);
  let chosen = $state(localStorage.getItem(CHOSEN) ?? '');
  let inUse = $state('');
  let problem = $state.raw<Problem>();
  let isBroken = $state(false);

  function frameOf(video: HTMLVideoElement): DocumentSource {
    const canvas = Object.assign(document.createElement('canvas'), {
      width: video.videoWidth,
      height: video.videoHeight,
    });
    canvas.getContext('2d')?.drawImage(video, 0, 0);
    return sourceOf(canvas.toDataURL('image/jpeg', 0.92));
  }

  async function watch(video: HTMLVideoElement, stream: MediaStream, stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      if (!stream.active) throw new Error('the camera has stopped');
      if (video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0) {
        const frame = frameOf(video);
        const found = await call('ReadCrlv', { document: frame });
        const [first] = found.problems;
        if (stop.aborted) return;
        if (found.crlvs.length > 0 || first?.code === 'crlv-altered') {
          play(found.crlvs.length > 0 ? 'taken' : 'trouble');
          onfound(found, frame);
          return onclose();
        }
        if (first && !NOT_YET.includes(first.code)) problem = first;
      }
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    }
  }

  async function film(video: HTMLVideoElement, deviceId: string, stop: AbortSignal): Promise<void> {
    const stream = await navigator.mediaDevices.getUserMedia({ video: deviceId ? { ...SIZE, deviceId } : SIZE });
    const release = (): void => stream.getTracks().forEach((track) => track.stop());
    // The dialog may have been closed while the camera was starting.
    if (stop.aborted) return release();
    stop.addEventListener('abort', release);
    video.srcObject = stream;
    inUse = stream.getVideoTracks()[0]?.getSettings().deviceId ?? '';
    cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === 'videoinput');
    await watch(video, stream, stop);
  }

  function attach(video: HTMLVideoElement): () => void {
    const filming = new AbortController();
    film(video, chosen, filming.signal).catch((thrown) => {
      const failure = asProblem(thrown);
      problem = failure.code === 'unexpected' ? { ...failure, code: 'camera-unavailable' } : failure;
      isBroken = true;
    });
    return () => filming.abort();
  }

  function choose(deviceId: string): void {
    localStorage.setItem(CHOSEN, deviceId);
    [chosen, problem, isBroken] = [deviceId, undefined, false];
  }
</script>

<Dialog title={t('camera-title')} action={t('close')} {onclose}>
  <video hidden={isBroken} autoplay muted playsinline aria-label={t('camera')} {@attach attach}></video>
  {#if problem}<Note {problem} tone="warn" />{:else}<p class="muted">{hint('camera-title')}</p>{/if}
  {#if cameras.length > 1}
    <label class="field">
      {t('camera')}
      <select value={inUse} onchange={(event) => choose(event.currentTarget.value)}>
        {#each cameras as { deviceId, label } (deviceId)}<option value={deviceId}>{label}</option>{/each}
      </select>
    </label>
  {/if}
</Dialog>

<style>
  video {
    width: 100%;
    max-height: 50vh;
    aspect-ratio: 4 / 3;
    border-radius: 9px;
    background: #000;
  }
</style>
