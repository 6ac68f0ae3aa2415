<script lang="ts">
  import { toast } from './app.svelte';
  import CannotOpen from './frame/CannotOpen.svelte';
  import Closing from './frame/Closing.svelte';
  import Frame from './frame/Frame.svelte';
  import Restored from './frame/Restored.svelte';
  import SignIn from './frame/SignIn.svelte';
  import { Live } from './live.svelte';
  import Job from './parts/Job.svelte';
  import Pending from './parts/Pending.svelte';
  import { call } from './shell';
  import { locale, t } from './text.svelte';
  import { ROW_ICONS } from './tones';

  const status = new Live(() => call('GetStatus', {}));
  const access = $derived(status.value?.access.state);
  let recoveryCode = $state('');

  $effect(() => {
    locale.language = status.value?.language ?? 'pt-BR';
    document.documentElement.lang = locale.language;
  });
</script>

{#if recoveryCode}
  <main class="card stack">
    <h1>{t('recovery-code')}</h1>
    <p>{t('recovery-code-advice')}</p>
    <p class="mono code">{recoveryCode}</p>
    <button class="primary" onclick={() => (recoveryCode = '')}>{t('code-noted')}</button>
  </main>
{:else if status.value && (access === 'open' || access === 'signed_in')}
  <Frame status={status.value} fault={status.problem} />
{:else if status.value}
  <main class="card stack"><SignIn status={status.value} oncode={(code) => (recoveryCode = code)} /></main>
{:else if status.problem}
  <main class="card stack"><CannotOpen problem={status.problem} onretry={() => status.refresh()} /></main>
{:else}
  <main><Pending live={status} /></main>
{/if}

<div hidden>
  {#each Object.entries(ROW_ICONS) as [name, Icon] (name)}<Icon id="icon-{name}" />{/each}
</div>

<Restored />

<Closing open={status.value?.open ?? 0} />

<div class="long-job"><Job /></div>

<div role="status">
  {#if toast.text}<p class="toast">{toast.text}</p>{/if}
</div>

<style>
  main {
    max-width: 30rem;
    margin: 10vh auto;
    padding: 1.6rem;
  }

  .code {
    font-size: 1.6rem;
    font-weight: 700;
    text-align: center;
  }

  .long-job {
    position: fixed;
    right: 1rem;
    bottom: 3.2rem;
    z-index: 5;
    width: 22rem;
    border-radius: 9px;
    box-shadow: var(--shadow);
    pointer-events: none;
  }

  /* A dialog shows its own. */
  :global(body:has(dialog .job)) .long-job {
    display: none;
  }

  .toast {
    position: fixed;
    bottom: 3.2rem;
    left: 1rem;
    max-width: 30rem;
    padding: 0.6rem 1.1rem;
    border-radius: 9px;
    color: var(--page);
    background: var(--ink);
    box-shadow: var(--shadow);
  }
</style>
