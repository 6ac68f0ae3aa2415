<script lang="ts">
  import { getStatus, isSupervisor } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import NewPassword from '../../parts/NewPassword.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { Role } from '../../types';

  const status = getStatus();
  const people = new Live(() => call('ListAccounts', {}));
  let editing = $state<{ name: string; role: Role | null; password: string; known: boolean }>();
  let own = $state<{ current: string; password: string }>();
</script>

{#each people.value ?? [] as { name, role, has_password } (name)}
  <div class="row option">
    <p class="grow">
      <b>{name}</b> <span class="muted">{t(`role-${role ?? 'none'}`)}</span>
      {#if role && !has_password}<span class="muted small">· {t('no-password-here')}</span>{/if}
    </p>
    {#if isSupervisor(status())}
      <button class="compact" onclick={() => (editing = { name, role, password: '', known: true })}>{t('edit')}</button>
    {/if}
  </div>
{/each}
<div class="row">
  {#if isSupervisor(status())}
    <button class="primary" onclick={() => (editing = { name: '', role: 'technician', password: '', known: false })}>
      {t('add-user')}
    </button>
  {/if}
  <button onclick={() => (own = { current: '', password: '' })}>{t('change-password')}</button>
</div>

{#if editing}
  {const { name, role, password, known } = $derived(editing)}
  <Dialog
    title={known ? name : t('add-user')}
    action={t('save')}
    onsubmit={() =>
      known
        ? call('ChangeAccount', { name, role, password: password || null })
        : call('AddAccount', { name, role: role ?? 'technician', password: password || null })}
    onclose={() => (editing = undefined)}
  >
    {#if !known}<label class="field">{t('user-name')}<input required bind:value={editing.name} /></label>{/if}
    <label class="field">
      {t('role')}
      <select bind:value={editing.role}>
        {#each ['technician', 'supervisor', ...(known ? [null] : [])] as option (option)}<option value={option}>
            {t(`role-${option ?? 'none'}`)}
          </option>{/each}
      </select>
    </label>
    <NewPassword bind:password={editing.password} required={false} />
    {#if !known}<p class="muted small">{hint('no-password-here')}</p>{/if}
  </Dialog>
{/if}
{#if own}
  {const passwords = $derived(own)}
  <Dialog
    title={t('change-password')}
    action={t('save')}
    onsubmit={() => call('ChangePassword', passwords)}
    onclose={() => (own = undefined)}
  >
    <label class="field">
      {t('current-password')}<input type="password" required autocomplete="off" bind:value={own.current} />
    </label>
    <NewPassword bind:password={own.password} />
  </Dialog>
{/if}
