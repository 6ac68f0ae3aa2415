<script lang="ts">
  import { explain, moment, t } from '../../text.svelte';
  import type { Moment } from '../../types';

  const { timeline }: { timeline: Moment[] } = $props();

  /** Newest first, with a poll that keeps finding nothing told once. */
  const shown = $derived(
    timeline
      .filter(({ what, reason }, index) => what !== 'deferred' || reason || timeline[index + 1]?.what !== what)
      .reverse(),
  );
</script>

<ol reversed>
  {#each shown as { at, by, what, action, reason, note, message }, index (index)}
    <li>
      <p class="row">
        <span class="grow">{t(`moment-${what}`)}{action ? `: ${t(`action-${action}`)}` : ''}</span>
        <span class="muted small">{by ? `${by} · ` : ''}{moment(at)}</span>
      </p>
      {#if reason}<p class="muted small">{explain(reason)[0]}</p>{/if}
      {#if note}<p class="small">{note}</p>{/if}
      {#if message}
        <details class="small muted">
          <summary>{t(what === 'signed' ? 'xml-sent' : 'xml-received')}</summary>
          <p class="mono">{message}</p>
        </details>
      {/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    padding: 0 0 0 4px;
    list-style: none;
  }

  li {
    position: relative;
    padding: 0 0 0.7rem 1.1rem;
    border-left: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  li:last-child {
    border-color: transparent;
  }

  li::before {
    position: absolute;
    top: 0.42rem;
    left: -5px;
    width: 9px;
    height: 9px;
    border-radius: 50%;
    background: var(--edge);
    content: '';
  }

  .mono {
    padding: 0.6rem;
    border-radius: 7px;
    background: var(--sunken);
    font-size: 0.75rem;
  }
</style>
