<script lang="ts">
  import { onMount } from 'svelte';

  import { announce, getStatus, place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickDestination } from '../../shell';
  import { t } from '../../text.svelte';
  import type { Destination, Diagnosis } from '../../types';

  const TONES = { fine: 'good', skipped: 'plain', unseen: 'wait', broken: 'bad' } as const;

  const status = getStatus();
  const task = new Task();
  let diagnosis = $state.raw<Diagnosis>();
  let trace = $state(false);
  const broken = $derived(diagnosis?.checks.filter((check) => check.result === 'broken') ?? []);
  const unseen = $derived(diagnosis?.checks.filter((check) => check.result === 'unseen') ?? []);

  async function diagnose(report: Destination | null = null): Promise<void> {
    diagnosis = await call('Diagnose', { report, trace: trace && report !== null });
  }

  async function saveReport(): Promise<void> {
    const file = await pickDestination(t('report-file'), 'txt');
    if (file) await diagnose(file).then(() => announce(t('saved')));
  }

  onMount(() => void task.run(diagnose));
</script>

{#if task.problem}<Note problem={task.problem} />{/if}
{#if diagnosis}
  {#each broken as { step, problem } (step)}
    <h3>{t(step === diagnosis.first_broken ? 'start-here' : 'then', { step: t(`step-${step}`) })}</h3>
    <Note {problem} tone={step === diagnosis.first_broken ? 'bad' : 'warn'} />
  {:else}
    <Note tone={unseen.length > 0 ? 'plain' : 'good'} text={t(unseen.length > 0 ? 'fine-so-far' : 'all-fine')} />
  {/each}
  {#each unseen as { step, problem } (step)}
    <h3>{t('finding-unseen')}: {t(`step-${step}`)}</h3>
    <Note {problem} tone="wait">
      {#if problem.code === 'key-locked' && status().key.state.startsWith('needs')}
        <button class="compact" onclick={() => (place.unlocking = true)}>{t('unlock')}</button>
      {/if}
    </Note>
  {/each}
  <ol>
    {#each diagnosis.checks as { step, result } (step)}
      <li class="row">
        <span class="grow">{t(`step-${step}`)}</span><Badge tone={TONES[result]} text={t(`finding-${result}`)} />
      </li>
    {/each}
  </ol>
{/if}
<div class="row">
  <button class="primary" disabled={task.busy} onclick={() => task.run(diagnose)}>
    {t(task.busy ? 'working' : 'test-again')}
  </button>
  <button onclick={() => task.run(saveReport)}>{t('save-report')}</button>
  <label class="check"><input type="checkbox" bind:checked={trace} />{t('with-trace')}</label>
</div>

<style>
  ol {
    padding: 0;
    columns: 2;
    column-gap: 2.5rem;
  }

  li {
    padding: 0.35rem 0;
    border-bottom: 1px solid var(--line);
    break-inside: avoid;
  }
</style>
