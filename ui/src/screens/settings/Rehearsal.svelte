<script lang="ts">
  import { place } from '../../app.svelte';
  import { Task } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Note from '../../parts/Note.svelte';
  import { rehearse } from '../../shell';
  import { explain, hint, t } from '../../text.svelte';
  import type { Tone } from '../../tones';
  import type { Rehearsal } from '../../types';

  const TONES: Record<string, Tone> = { done: 'good', pending: 'wait', 'try-later': 'wait' };

  const task = new Task();
  let tid = $state('');
  let rehearsal = $state.raw<Rehearsal>();

  async function run(): Promise<void> {
    rehearsal = undefined;
    rehearsal = await rehearse(tid.trim() || null);
  }
</script>

<form class="stack" onsubmit={task.submit(run)}>
  <p class="muted">{hint('rehearse')}</p>
  <div class="row start">
    <label class="field grow">{t('rehearsal-tid')}<input class="mono" bind:value={tid} /></label>
    <button type="submit" aria-busy={task.busy}>{t(task.busy ? 'working' : 'rehearse')}</button>
  </div>
</form>
{#if task.problem}
  <Note problem={task.problem}>
    {#if task.problem.code === 'key-locked'}
      <button class="compact" onclick={() => (place.unlocking = true)}>{t('unlock')}</button>
    {/if}
  </Note>
{/if}
{#if rehearsal}
  {#if rehearsal.problem}<Note problem={rehearsal.problem} />{:else}<Note
      tone="good"
      text={t('rehearsal-passed')}
    />{/if}
  <ol>
    {#each rehearsal.exchanges as exchange, index (index)}
      <li>
        <details>
          <summary>
            <b class="mono">{exchange.operation}</b>
            <Badge tone={TONES[exchange.class ?? ''] ?? 'bad'} text={t(`class-${exchange.class ?? 'unexplained'}`)} />
            <span class="muted small">
              {Object.entries(exchange.values)
                .map(([name, text]) => `${name} = ${text}`)
                .join(' · ')}
              {exchange.problem ? explain(exchange.problem)[0] : ''}
            </span>
          </summary>
          <h3>{t('xml-sent')}</h3>
          <p class="mono xml">{exchange.sent}</p>
          {#if exchange.reply}
            <h3>{t('xml-received')}</h3>
            <p class="mono xml">{exchange.reply}</p>
          {/if}
        </details>
      </li>
    {/each}
  </ol>
{/if}

<style>
  form {
    padding-top: 1rem;
    border-top: 1px solid var(--line);
  }

  .start {
    align-items: end;
  }

  ol {
    padding: 0;
    list-style: none;
  }

  li {
    padding: 0.4rem 0;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  h3 {
    margin-top: 0.6rem;
  }

  .xml {
    padding: 0.6rem;
    border-radius: 7px;
    background: var(--sunken);
    font-size: 0.75rem;
  }
</style>
