<script lang="ts">
  import { Live, Task } from '../live.svelte';
  import Backups from '../parts/Backups.svelte';
  import NewPassword from '../parts/NewPassword.svelte';
  import Note from '../parts/Note.svelte';
  import SupervisorFields from '../parts/SupervisorFields.svelte';
  import SwitchEnvironment from '../parts/SwitchEnvironment.svelte';
  import { call, startFromProfile } from '../shell';
  import { hint, t } from '../text.svelte';
  import type { Status } from '../types';

  /** `oncode` gets a recovery code, which must be shown before anything else. */
  const { status, oncode }: { status: Status; oncode: (code: string) => void } = $props();
  const people = new Live(() => call('ListAccounts', {}));
  const profile = new Live(() => call('GetProfile', {}));
  const task = new Task();
  let recovering = $state(false);
  let name = $state('');
  let password = $state('');
  let code = $state('');
  let isRestoring = $state(false);
  let isLeaving = $state(false);
  let supervisor = $state({ name: '', password: '' });
  const voucher = $derived(status.access.state === 'no_accounts' ? status.access.voucher : null);
  const step = $derived(
    status.access.state === 'no_accounts' ? 'first-supervisor' : recovering ? 'recover' : 'sign-in',
  );

  const offered = $derived(
    people.value?.filter(({ role, has_password }) =>
      step === 'sign-in' ? role && has_password : role === 'supervisor',
    ) ?? [],
  );

  async function submit(): Promise<void> {
    if (step === 'first-supervisor')
      return oncode(await call('CreateFirstSupervisor', { name, password, vouched_by: voucher && supervisor }));
    if (step === 'recover') return oncode(await call('RecoverAccess', { code, name, password }));
    await call('SignIn', { name, password }).finally(() => (password = ''));
  }

  function pick(person: string): void {
    name = person;
    document.querySelector<HTMLElement>('[type="password"]')?.focus();
  }
</script>

<p class="muted">IVC-e Console · <b>{t(`environment-${status.environment}`)}</b></p>
{#if isRestoring}
  <h1>{t('restore-backup')}</h1>
  <Backups urgent />
{:else}
  <form class="stack" onsubmit={task.submit(submit)}>
    <div>
      <h1>{t(step)}</h1>
      <p class="muted">{hint(step, { count: status.open })}</p>
    </div>
    {#if step === 'first-supervisor' && profile.value?.publisher && profile.value.fingerprint}
      <Note
        tone="good"
        text={t('profile-follows', { name: profile.value.publisher, fingerprint: profile.value.fingerprint })}
      />
    {/if}
    {#if offered.length > 0}
      <div class="row">
        {#each offered as person (person.name)}
          <button type="button" class="compact" onclick={() => pick(person.name)}>{person.name}</button>
        {/each}
      </div>
    {/if}
    <label class="field">
      {t('user-name')}<input required autocomplete="off" bind:value={name} {@attach (box) => box.focus()} />
    </label>
    {#if step === 'recover'}
      <label class="field">
        {t('recovery-code')}<input class="mono" required autocomplete="off" bind:value={code} />
      </label>
    {/if}
    {#if step === 'sign-in'}
      <label class="field">
        {t('password')}<input type="password" required autocomplete="off" bind:value={password} />
      </label>
    {:else}
      <NewPassword bind:password />
    {/if}
    {#if voucher}
      <p>{t('needs-voucher', { name: t(`environment-${voucher}`) })}</p>
      <SupervisorFields bind:supervisor />
    {/if}
    {#if task.problem}<Note problem={task.problem} />{/if}
    <button class="primary large">{t(`${step}-action`)}</button>
  </form>
{/if}
<div class="row">
  {#if step !== 'first-supervisor'}
    <button class="compact quiet" onclick={() => (recovering = !recovering)}>
      {t(recovering ? 'back' : 'forgot-password')}
    </button>
  {:else}
    <button class="compact quiet" onclick={() => (isRestoring = !isRestoring)}>
      {t(isRestoring ? 'back' : 'restore-backup')}
    </button>
    {#if !voucher && !profile.value?.publisher}
      <button class="compact quiet" onclick={() => task.run(startFromProfile)}>{t('use-profile')}</button>
    {/if}
  {/if}
  <span class="grow"></span>
  <button class="compact quiet" onclick={() => (isLeaving = true)}>
    {t('switch-to', { name: t('environment-treinamento') })}
  </button>
</div>

{#if isLeaving}<SwitchEnvironment environment="treinamento" {status} onclose={() => (isLeaving = false)} />{/if}
