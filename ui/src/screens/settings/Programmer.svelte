<script lang="ts">
  import { getStatus, watchBench } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Note from '../../parts/Note.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { t } from '../../text.svelte';
  import type { ProgrammerKind, SettingsView } from '../../types';

  const { settings }: { settings: SettingsView } = $props();
  const status = getStatus();
  const { problem, checked } = $derived(status().programmer ?? { problem: null, checked: false });
  const bench = watchBench(() => 'watch');
  const connectors = new Live(() => call('ListConnectors', {}));
  const task = new Task();

  const IS_PCSC: Record<ProgrammerKind, boolean> = { pcsc: true, m100: false, mercury: false };
  const kinds = (isPcsc: boolean): ProgrammerKind[] =>
    (Object.keys(IS_PCSC) as ProgrammerKind[]).filter((kind) => IS_PCSC[kind] === isPcsc);
  const choose = (kind: ProgrammerKind, name: string): Promise<void> =>
    task.run(() => call('ChooseProgrammer', { choice: { kind, name, usb: null } }));

  const BAUDS = [9600, 19200, 38400, 57600, 115200];
  const chooseScanner = (port: string, baud: number): Promise<void> =>
    task.run(() => call('ChooseScanner', { choice: { port, baud, usb: null } }));
</script>

{#if settings.programmer || settings.environment === 'treinamento'}
  <div class="row option">
    <p class="grow">
      <b>{t(`programmer-${settings.programmer?.kind ?? 'virtual'}`)}</b>
      <span class="muted">{settings.programmer?.name}</span>
      {#if bench.value?.tag}<br /><TagId tid={bench.value.tag.tid} />{/if}
    </p>
    {#if checked && !problem}<Badge tone="good" text={t('answering')} />{/if}
    {#if settings.programmer}
      <button onclick={() => task.run(() => call('ChooseProgrammer', { choice: null }))}>{t('forget')}</button>
    {/if}
  </div>
  {#if problem}<Note {problem} tone="warn" />{/if}
{/if}
{#if settings.scanner}
  {const { port, baud } = $derived(settings.scanner)}
  <div class="row option">
    <p class="grow"><b>{t('scanner')}</b> <span class="muted">{port}</span></p>
    <select aria-label={t('baud')} value={baud} onchange={(event) => chooseScanner(port, +event.currentTarget.value)}>
      {#each new Set([...BAUDS, baud]) as speed (speed)}<option value={speed}>{speed} bit/s</option>{/each}
    </select>
    <button onclick={() => task.run(() => call('ChooseScanner', { choice: null }))}>{t('forget')}</button>
  </div>
{/if}
{#if task.problem}<Note problem={task.problem} />{/if}
<div class="row">
  <h3 class="grow">{t('connectors')}</h3>
  <button class="compact" onclick={() => connectors.refresh()}>{t('search-again')}</button>
</div>
{#each connectors.value ?? [] as { name, product, is_pcsc } (name)}
  <div class="row option">
    <p class="grow"><b>{name}</b> <span class="muted">{product}</span></p>
    {#each kinds(is_pcsc) as kind (kind)}
      <button onclick={() => choose(kind, name)}>{t('use-as', { name: t(`programmer-${kind}`) })}</button>
    {/each}
    {#if !is_pcsc}<button onclick={() => chooseScanner(name, 9600)}>{t('use-as', { name: t('scanner') })}</button>{/if}
  </div>
{:else}
  <p class="muted">{t('no-connectors')}</p>
{/each}

<style>
  select {
    width: 10rem;
  }
</style>
