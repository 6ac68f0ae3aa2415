<script lang="ts">
  import { t } from '../text.svelte';
  import type { Credentials } from '../types';

  const { supervisor = $bindable() }: { supervisor: Credentials } = $props();
</script>

<label class="field">{t('role-supervisor')}<input autocomplete="off" bind:value={supervisor.name} /></label>
<label class="field">
  {t('supervisor-password')}<input type="password" autocomplete="off" bind:value={supervisor.password} />
</label>
