<script lang="ts">
  import { untrack } from 'svelte';

  import { announce } from '../app.svelte';
  import { call } from '../shell';
  import { hint, t } from '../text.svelte';
  import Dialog from './Dialog.svelte';

  interface Props {
    fleet: string;
    /** A plate or a fleet number, which the person can still change. */
    vehicle: string;
    ondone?: (placa: string) => void;
    onclose: () => void;
  }

  const { fleet, vehicle, ondone, onclose }: Props = $props();
  let text = $state(untrack(() => vehicle));
  let reason = $state('');

  async function save(): Promise<void> {
    const placa = (await call('FindVehicle', { text, fleet }))?.form.placa;
    if (!placa) throw { code: 'vehicle-unknown', args: { placa: text, name: fleet }, detail: null };
    await call('ExcuseVehicle', { fleet, placa, reason });
    announce(t('excused', { placa }));
    ondone?.(placa);
  }
</script>

<Dialog title={t('excuse')} action={t('save')} ready={!!text.trim() && !!reason.trim()} onsubmit={save} {onclose}>
  <p class="muted">{hint('excuse', { fleet })}</p>
  <label class="field">{t('plate-or-number')}<input class="mono" autocomplete="off" bind:value={text} /></label>
  <label class="field">{t('reason')}<input maxlength="120" autocomplete="off" bind:value={reason} /></label>
  <div class="row">
    {#each t('usual-excuses').split('; ') as usual (usual)}
      <button type="button" class="compact" onclick={() => (reason = usual)}>{usual}</button>
    {/each}
  </div>
</Dialog>
