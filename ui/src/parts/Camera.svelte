<script lang="ts">
  import { sourceOfUrl } from '../base64';
  import { asProblem } from '../shell';
  import { hint, t } from '../text.svelte';
  import type { DocumentSource, Problem } from '../types';
  import Dialog from './Dialog.svelte';
  import Note from './Note.svelte';

  /** The pause between frames, which leaves the live view its share of a slow computer. */
  const PAUSE_MS = 80;
  /** A CRLV's code needs about three pixels to a module, so more is asked for than most cameras have. */
  const SIZE = { width: { ideal: 1920 }, height: { ideal: 1080 } };
  const CHOSEN = 'camera';

  interface Props {
    /** Names a message, whose hint says what to do. */
    title: string;
    /** Is shown frame after frame, until it says that it is done. A problem that it gives is shown meanwhile. */
    onframe?: (frame: DocumentSource) => Promise<'done' | Problem | undefined>;
    /** Is given the frame of the moment at which the person presses the button. */
    onshot?: (frame: DocumentSource) => Promise<void>;
    onclose: () => void;
  }

  const { title, onframe, onshot, onclose }: Props = $props();
  let view = $state<HTMLVideoElement>();
  let isLive = $state(false);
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
    return sourceOfUrl(canvas.toDataURL('image/jpeg', 0.92));
  }

  async function watch(video: HTMLVideoElement, stream: MediaStream, stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      if (!stream.active) throw new Error('the camera has stopped');
      isLive = video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0;
      const outcome = isLive ? await onframe?.(frameOf(video)) : undefined;
      if (outcome === 'done') return onclose();
      problem = outcome ?? problem;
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
      [isBroken, isLive] = [true, false];
    });
    return () => filming.abort();
  }

  function choose(deviceId: string): void {
    localStorage.setItem(CHOSEN, deviceId);
    [chosen, problem, isBroken] = [deviceId, undefined, false];
  }
</script>

<Dialog
  title={t(title)}
  action={t(onshot ? 'take-photo' : 'close')}
  ready={!onshot || isLive}
  onsubmit={onshot && (async () => view && onshot(frameOf(view)))}
  {onclose}
>
  <video bind:this={view} hidden={isBroken} autoplay muted playsinline aria-label={t('camera')} {@attach attach}
  ></video>
  {#if problem}<Note {problem} tone="warn" />{:else}<p class="muted">{hint(title)}</p>{/if}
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
