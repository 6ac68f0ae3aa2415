<script lang="ts">
  import { t } from '../text.svelte';

  let { password = $bindable(), required = true }: { password: string; required?: boolean } = $props();
  let again = $state('');
</script>

<label class="field">
  {t('new-password')}<input type="password" {required} autocomplete="off" bind:value={password} />
</label>
<label class="field">
  {t('password-again')}
  <input
    type="password"
    autocomplete="off"
    bind:value={again}
    {@attach (box) => box.setCustomValidity(again === password ? '' : t('passwords-differ'))}
  />
</label>
