<script lang="ts">
  import { job } from '../live.svelte';
  import { number, t } from '../text.svelte';

  const id = $props.id();
</script>

{#if job.progress}
  {const { stage, done, total } = $derived(job.progress)}
  <div class="job">
    <p {id}>
      {t(`job-${stage}`)}
      {#if total}<b>{Math.floor((100 * done) / total)}%</b>{:else if done > 0}<b>{number(done)}</b>{/if}
    </p>
    {#if total}
      <progress max={total} value={done} aria-labelledby={id}></progress>
    {:else}
      <progress aria-labelledby={id}></progress>
    {/if}
  </div>
{/if}

<style>
  .job {
    display: grid;
    gap: 0.4rem;
    padding: 0.7rem 1rem;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--surface);
    /* A job that is over at once is never seen. */
    animation: unseen 300ms step-end;
  }

  p {
    display: flex;
    justify-content: space-between;
  }

  @keyframes unseen {
    from {
      position: absolute;
      visibility: hidden;
    }
  }
</style>
