<script lang="ts">
  import { getStatus } from '../../app.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { switchEnvironment } from '../../shell';
  import { t } from '../../text.svelte';
  import type { Environment, SettingsView } from '../../types';

  const { settings }: { settings: SettingsView } = $props();
  const status = getStatus();
  let wanted = $state<Environment>();
</script>

{#each ['treinamento', 'homologacao', 'producao'] as const as environment (environment)}
  <div class="row option">
    <p class="grow">
      <b>{t(`environment-${environment}`)}</b><br /><span class="muted">{t(`about-${environment}`)}</span>
    </p>
    {#if environment === settings.environment}
      <Badge tone="good" text={t('in-use')} />
    {:else}
      <button onclick={() => (wanted = environment)}>
        {t('switch-to', { name: t(`environment-${environment}`) })}
      </button>
    {/if}
  </div>
{/each}
<p class="muted small">{t('step-folder')}: <span class="mono">{settings.folder}</span></p>

{#if wanted}
  {const environment = $derived(wanted)}
  <Dialog
    title={t('switch-to', { name: t(`environment-${environment}`) })}
    action={t('switch')}
    onsubmit={() => switchEnvironment(environment)}
    onclose={() => (wanted = undefined)}
  >
    <p>{t(`about-${environment}`)}</p>
    {#if status().open > 0}<Note tone="warn" text={t('left-behind', { count: status().open })} />{/if}
  </Dialog>
{/if}
