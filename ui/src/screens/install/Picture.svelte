<script lang="ts">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import X from '@lucide/svelte/icons/x';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';

  import { jpegUrl } from '../../base64';
  import { t } from '../../text.svelte';

  const MOST_ZOOM = 5;

  /** `jpeg` is in base64. */
  const { jpeg, onclose }: { jpeg: string; onclose: () => void } = $props();
  let zoom = $state(1);
  let quarters = $state(0);

  /** Drawn turned and scaled. Styles would do both, but with corners out of the scroll's reach and jagged print. */
  function draw(canvas: HTMLCanvasElement): void {
    const [picture, turns, times] = [new Image(), quarters, zoom];
    picture.onload = () => {
      const { width, height } = picture;
      const [across, down] = turns % 2 === 0 ? [width, height] : [height, width];
      const scale = ((canvas.parentElement?.clientWidth ?? 0) * times * devicePixelRatio) / across;
      [canvas.width, canvas.height] = [across * scale, down * scale];
      const pen = canvas.getContext('2d');
      if (!pen) return;
      pen.imageSmoothingQuality = 'high';
      pen.translate(canvas.width / 2, canvas.height / 2);
      pen.rotate((turns * Math.PI) / 2);
      pen.drawImage(picture, (-width * scale) / 2, (-height * scale) / 2, width * scale, height * scale);
    };
    picture.src = jpegUrl(jpeg);
  }
</script>

<section aria-label={t('picture')}>
  <div class="row">
    <p class="grow muted small">{t('picture')}</p>
    <button class="compact quiet" aria-label={t('zoom-in')} disabled={zoom === MOST_ZOOM} onclick={() => zoom++}>
      <ZoomIn size={18} />
    </button>
    <button class="compact quiet" aria-label={t('zoom-out')} disabled={zoom === 1} onclick={() => zoom--}>
      <ZoomOut size={18} />
    </button>
    <button class="compact quiet" aria-label={t('turn')} onclick={() => quarters++}><RotateCw size={18} /></button>
    <button class="compact quiet" aria-label={t('close')} onclick={onclose}><X size={18} /></button>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div class="view" role="img" aria-label={t('picture')} tabindex="0">
    <canvas style:width="{zoom * 100}%" {@attach draw}></canvas>
  </div>
</section>

<style>
  .row {
    gap: 0;
  }

  .view {
    height: 23rem;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--sunken);
  }

  canvas {
    display: block;
  }
</style>
