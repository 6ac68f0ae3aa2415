<script lang="ts">
  import { getStatus, isSupervisor } from '../../app.svelte';
  import Badge from '../../parts/Badge.svelte';
  import SwitchEnvironment from '../../parts/SwitchEnvironment.svelte';
  import { t } from '../../text.svelte';
  import type { Environment, SettingsView } from '../../types';
  import Profile from './Profile.svelte';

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
{#if isSupervisor(status())}<Profile />{/if}

{#if wanted}<SwitchEnvironment environment={wanted} status={status()} onclose={() => (wanted = undefined)} />{/if}
