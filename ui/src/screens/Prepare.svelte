<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';

  import { announce, getStatus, place, watchBench } from '../app.svelte';
  import { Live } from '../live.svelte';
  import Figure from '../parts/Figure.svelte';
  import Note from '../parts/Note.svelte';
  import ScrapTag from '../parts/ScrapTag.svelte';
  import TagFace from '../parts/TagFace.svelte';
  import TrayGrid from '../parts/TrayGrid.svelte';
  import TypeTag from '../parts/TypeTag.svelte';
  import { asProblem, call } from '../shell';
  import { play, type Sound } from '../sounds';
  import { hint, t } from '../text.svelte';
  import type { Standing, TypedTag } from '../types';

  const status = getStatus();
  let running = $state(false);
  let target = $state<number | null>(null);
  let typing = $state(false);
  let warnedOf: string | undefined;
  const bench = watchBench(() => (running ? 'batch' : 'watch'));
  const stock = new Live(() => call('GetStock', {}));
  const finished = new SvelteSet<string>();

  /** Blank and granted pass by themselves in a moment, so they are silent. */
  const SOUNDS: Partial<Record<Standing, Sound | null>> = {
    blank: null,
    granted: null,
    requested: 'taken',
    ready: 'ready',
  };
  const tid = $derived(bench.value?.tag?.tid);
  const tray = $derived(bench.value?.tray ?? []);
  const inTray = $derived(tray.filter((tag) => tag.present));
  /** A tray sounds once, when nothing in it is still to be waited for. */
  const traySound = $derived.by((): Sound | null => {
    const taken = inTray.filter((tag) => tag.state !== 'stray');
    if (taken.length > 0 && taken.every((tag) => tag.state === 'ready')) return 'ready';
    return taken.every((tag) => tag.state === 'ready' || tag.state === 'failed') ? 'trouble' : null;
  });
  const sound = $derived.by(() => {
    const { tag, problem } = bench.value ?? {};
    if (problem) return 'trouble';
    if (inTray.length > 0) return traySound;
    return tag ? (tag.standing in SOUNDS ? SOUNDS[tag.standing] : 'trouble') : null;
  });

  $effect(() => {
    if (!running || !sound) return;
    if (tid && sound === 'ready') untrack(() => finished.add(tid));
    play(sound);
  });

  $effect(() => {
    const ready = inTray.filter((tag) => tag.state === 'ready');
    untrack(() => ready.forEach((tag) => finished.add(tag.tid)));
  });

  function toggle(): void {
    running = !running;
    if (!running) return;
    finished.clear();
    place.unlocking = status().key.state.startsWith('needs');
  }

  async function initialiseTyped(tag: TypedTag): Promise<void> {
    // Sending the same tag again, with the warning on screen, is the consent.
    const outside_lots = warnedOf === tag.id;
    await call('InitialiseTyped', { tag, outside_lots }).catch((thrown: unknown) => {
      if (asProblem(thrown).code === 'tag-outside-lots') warnedOf = tag.id;
      throw thrown;
    });
    announce(t('moment-opened_initialise'));
  }
</script>

<div class="row">
  <h1 class="grow">{t('screen-prepare')}</h1>
  <label class="row small">
    {t('batch-target')}<input type="number" min="1" step="1" autocomplete="off" bind:value={target} />
  </label>
  {#if bench.value?.keyed_elsewhere}<button onclick={() => (typing = true)}>{t('type-tag')}</button>{/if}
  <button class={{ primary: !running }} onclick={toggle}>{t(running ? 'stop-batch' : 'start-batch')}</button>
</div>
{#if !running && stock.value?.by_state.granted}
  <Note tone="warn" text={t('present-again', { count: stock.value.by_state.granted })} />
{/if}
{#if target && target > 0}
  <p class="row">
    <progress class="grow" aria-label={t('batch-target')} max={target} value={finished.size}></progress>
    <b>{t(finished.size >= target ? 'target-reached' : 'towards-target', { ready: finished.size, target })}</b>
  </p>
{/if}
<section class={['card stack', { alone: tray.length === 0 }]} aria-label={t('tag')}>
  {#if inTray.length > 0}
    {#if bench.value?.problem}<Note problem={bench.value.problem} />{/if}
  {:else if running || bench.value?.tag}
    <TagFace bench={bench.value} batch />
    {#if tid && bench.value?.problem && bench.value.tag?.known?.actions.includes('scrap')}<ScrapTag {tid} />{/if}
  {:else}
    <h2>{t('batch-intro')}</h2>
    <p class="muted">{hint('batch-intro')}</p>
  {/if}
  {#if tray.length > 0}<TrayGrid tags={tray} />{/if}
</section>
<div class="row">
  <Figure label={t('in-this-batch')} value={finished.size} />
  <Figure label={t('standing-requested')} value={stock.value?.by_state.requested ?? 0} />
  <Figure label={t('second-pass')} value={stock.value?.by_state.granted ?? 0} />
  <Figure label={t('ready-in-stock')} value={status().stock.ready} />
</div>

{#if typing}<TypeTag onsubmit={initialiseTyped} onclose={() => (typing = false)} />{/if}

<style>
  section {
    flex-grow: 1;
  }

  .alone {
    align-items: center;
    justify-content: center;
    text-align: center;
  }

  .alone p {
    max-width: 36rem;
  }

  input {
    width: 5.5rem;
  }
</style>
