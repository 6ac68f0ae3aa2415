<script lang="ts">
  import { toast } from './app.svelte';
  import Frame from './frame/Frame.svelte';
  import { Live } from './live.svelte';
  import Note from './parts/Note.svelte';
  import { call } from './shell';
  import { locale, t } from './text.svelte';

  const status = new Live(() => call('GetStatus', {}));

  $effect(() => {
    locale.language = status.value?.language ?? 'pt-BR';
    document.documentElement.lang = locale.language;
  });
</script>

{#if status.value}
  <Frame status={status.value} fault={status.problem} />
{:else if status.problem}
  <main class="card stack">
    <h1>{t('cannot-open')}</h1>
    <Note problem={status.problem} />
    <button class="primary" onclick={() => status.refresh()}>{t('try-again')}</button>
  </main>
{/if}

<div role="status">
  {#if toast.text}<p class="toast">{toast.text}</p>{/if}
</div>

<style>
  main {
    max-width: 36rem;
    margin: 15vh auto;
  }

  .toast {
    position: fixed;
    bottom: 3.6rem;
    left: 50%;
    padding: 0.6rem 1.1rem;
    border-radius: 9px;
    color: var(--page);
    background: var(--ink);
    translate: -50%;
  }
</style>
