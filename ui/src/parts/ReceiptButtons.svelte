<script lang="ts">
  import Printer from '@lucide/svelte/icons/printer';

  import { announce } from '../app.svelte';
  import { jpegUrl } from '../base64';
  import { Task } from '../live.svelte';
  import { call, pickDestination } from '../shell';
  import { t } from '../text.svelte';
  import type { Paper } from '../types';
  import Note from './Note.svelte';

  const CHOSEN = 'paper';

  const { id, placa }: { id: number; placa: string } = $props();
  const task = new Task();
  let paper = $state<Paper>(localStorage.getItem(CHOSEN) === 'roll' ? 'roll' : 'a4');

  async function save(): Promise<void> {
    const file = await pickDestination(t('receipt-file', { placa }), 'pdf');
    if (file) await call('SaveReceipt', { id, paper, file }).then(() => announce(t('saved')));
  }

  /** On paper the page shows this picture alone. It is taken away afterwards, since it names an owner. */
  async function print(): Promise<void> {
    const sheet = Object.assign(new Image(), { id: 'printed', className: paper, alt: '' });
    sheet.src = jpegUrl(await call('DrawReceipt', { id, paper }));
    await sheet.decode();
    document.getElementById(sheet.id)?.remove();
    document.body.append(sheet);
    window.addEventListener('afterprint', () => sheet.remove(), { once: true });
    window.print();
  }
</script>

<button class="compact" onclick={() => task.run(print)}><Printer size={16} />{t('print-receipt')}</button>
<select aria-label={t('paper')} bind:value={paper} onchange={() => localStorage.setItem(CHOSEN, paper)}>
  {#each ['a4', 'roll'] as name (name)}<option value={name}>{t(`paper-${name}`)}</option>{/each}
</select>
<button class="compact quiet" onclick={() => task.run(save)}>{t('save-receipt')}</button>
{#if task.problem}<Note problem={task.problem} />{/if}

<style>
  select {
    width: auto;
    min-height: 1.9rem;
    padding-block: 0;
    font-size: 0.87rem;
  }
</style>
