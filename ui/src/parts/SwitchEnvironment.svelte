<script lang="ts">
  import { switchEnvironment } from '../shell';
  import { t } from '../text.svelte';
  import type { Environment, Status } from '../types';
  import Dialog from './Dialog.svelte';
  import Note from './Note.svelte';
  import SupervisorFields from './SupervisorFields.svelte';

  const { environment, status, onclose }: { environment: Environment; status: Status; onclose: () => void } = $props();
  let supervisor = $state({ name: '', password: '' });
</script>

<Dialog
  title={t('switch-to', { name: t(`environment-${environment}`) })}
  action={t('switch')}
  onsubmit={() => switchEnvironment(environment, status.must_vouch_to_leave ? supervisor : null)}
  {onclose}
>
  <p>{t(`about-${environment}`)}</p>
  {#if status.open > 0 || status.environment !== 'treinamento'}
    <Note tone="warn" text={t('left-behind', { count: status.open })} />
  {/if}
  {#if status.must_vouch_to_leave}
    <p>{t('needs-supervisor')}</p>
    <SupervisorFields bind:supervisor />
  {/if}
</Dialog>
