<script lang="ts">
  import { Live, Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFile } from '../../shell';
  import { day, hint, t } from '../../text.svelte';

  const keys = new Live(() => call('ListCrlvKeys', {}));
  const task = new Task();
  let adding = $state<string | null>(null);
  let lastDay = $state('');

  async function pick(): Promise<void> {
    [adding, lastDay] = [await pickFile('pem', 'der', 'crt', 'cer', 'pub'), ''];
  }
</script>

<div class="row">
  <h3 class="grow">{t('crlv-keys')}</h3>
  <button class="compact" onclick={() => task.run(pick)}>{t('add-crlv-key')}</button>
</div>
{#each keys.value ?? [] as { fingerprint, last_day, origin } (origin + fingerprint)}
  <div class="row option">
    <p class="grow">
      <b>{t(`crlv-key-${origin}`)}</b>
      {#if last_day}<span class="muted">{t('crlv-key-until', { day: day(`${last_day}T12:00`) })}</span>{/if}
      <br /><span class="mono small muted">{fingerprint}</span>
    </p>
    {#if origin === 'added'}
      <button class="compact" onclick={() => task.run(() => call('RemoveCrlvKey', { fingerprint }))}>
        {t('forget')}
      </button>
    {/if}
  </div>
{/each}
{#if task.problem}<Note problem={task.problem} />{/if}
{#if adding}
  {const path = $derived(adding)}
  <Dialog
    title={t('add-crlv-key')}
    action={t('save')}
    onsubmit={() => call('AddCrlvKey', { path, last_day: lastDay || null })}
    onclose={() => (adding = null)}
  >
    <p>{hint('add-crlv-key')}</p>
    <label class="field">{t('crlv-key-last-day')}<input type="date" bind:value={lastDay} /></label>
  </Dialog>
{/if}
