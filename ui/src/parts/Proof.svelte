<script lang="ts">
  import CameraIcon from '@lucide/svelte/icons/camera';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';

  import { jpegUrl, PICTURE_EXTENSIONS, sourceOfBlob } from '../base64';
  import { changes } from '../changes';
  import { Live, Task } from '../live.svelte';
  import { call, onDrop, onPaste, pickFiles } from '../shell';
  import { hint, t } from '../text.svelte';
  import type { DocumentSource, Remarks } from '../types';
  import Camera from './Camera.svelte';
  import Dialog from './Dialog.svelte';
  import Note from './Note.svelte';

  const { tid, placa, onclose }: { tid: string; placa: string; onclose: () => void } = $props();
  const proof = new Live(() => call('GetProof', { tid }));
  const task = new Task();
  /** A picture never changes, so each is fetched once. */
  const urls: Record<string, Promise<string>> = {};
  let saved: Remarks | undefined;
  let remarks = $state<Remarks>();
  let isFilming = $state(false);

  $effect(() => {
    const stored = proof.value?.remarks;
    if (stored && !untrack(() => remarks)) [saved, remarks] = [stored, { ...stored }];
  });

  function urlOf(sha256: string): Promise<string> {
    return (urls[sha256] ??= call('GetPicture', { tid, sha256 }).then(jpegUrl));
  }

  async function add(photos: DocumentSource[]): Promise<void> {
    if (photos.length > 0) await call('AddPhotos', { tid, photos });
  }

  async function take(given: Blob | string[] | null): Promise<void> {
    await add(given instanceof Blob ? [await sourceOfBlob(given)] : (given ?? []).map((path) => ({ path })));
  }

  async function save(): Promise<void> {
    if (saved && remarks) await call('SetRemarks', { tid, changes: changes(saved, $state.snapshot(remarks)) });
  }

  $effect(() => onDrop((paths) => void task.run(() => take(paths))));
  $effect(() => onPaste((pasted) => void task.run(async () => take(await pasted))));
</script>

{#if remarks}
  <Dialog title={t('proof-title', { placa })} action={t('save')} wide onsubmit={save} {onclose}>
    <div class="row">
      <p class="grow muted small">{task.busy ? t('working') : hint('proof-title')}</p>
      <button type="button" class="compact" onclick={() => (isFilming = true)}>
        <CameraIcon size={16} />{t('camera')}
      </button>
      <button
        type="button"
        class="compact"
        onclick={() => task.run(async () => take(await pickFiles(...PICTURE_EXTENSIONS)))}
      >
        {t('pick-photos')}
      </button>
    </div>
    {#if task.problem}<Note problem={task.problem} tone="warn" />{/if}
    {#if proof.value?.lacks_photo}<Note tone="warn" text={t('lacks-photo')} />{/if}
    <ul>
      {#each proof.value?.pictures ?? [] as { kind, sha256 }, index (sha256)}
        {const name = $derived(kind === 'photo' ? `${t('exhibit-photo')} ${index + 1}` : t('exhibit-crlv'))}
        <li>
          {#await urlOf(sha256) then src}<img {src} alt="" />{:catch}<p class="small">{t('picture-missing')}</p>{/await}
          <div class="row">
            <span class="grow small muted">{name}</span>
            {#if kind === 'photo'}
              <button
                type="button"
                class="compact quiet"
                aria-label={t('remove-photo', { name })}
                onclick={() => task.run(() => call('RemovePhoto', { tid, sha256 }))}
              >
                <X size={15} />
              </button>
            {/if}
          </div>
        </li>
      {/each}
    </ul>
    <div class="pair">
      <label class="field">
        {t('position')}<input maxlength="120" list="positions" autocomplete="off" bind:value={remarks.position} />
      </label>
      <datalist id="positions">
        {#each hint('position').split('; ') as position (position)}<option value={position}></option>{/each}
      </datalist>
      <label class="field">
        {t('receiver')}<input maxlength="120" autocomplete="off" bind:value={remarks.receiver} />
      </label>
    </div>
    <label class="field">{t('note')}<textarea maxlength="500" rows="2" bind:value={remarks.note}></textarea></label>
  </Dialog>
{/if}
{#if isFilming}
  <Camera title="photo-title" onshot={(frame) => add([frame])} onclose={() => (isFilming = false)} />
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(9.5rem, 1fr));
    gap: 0.6rem;
    padding: 0;
    list-style: none;
  }

  ul:empty {
    display: none;
  }

  img {
    display: block;
    width: 100%;
    aspect-ratio: 4 / 3;
    border-radius: 7px;
    background: var(--sunken);
    object-fit: contain;
  }

  li > .row {
    min-height: 1.9rem;
  }

  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.8rem;
  }
</style>
