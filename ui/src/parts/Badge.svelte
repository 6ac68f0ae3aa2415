<script lang="ts">
  import type { Tone } from '../tones';
  import RowIcon from './RowIcon.svelte';

  const { tone, text }: { tone: Tone; text: string } = $props();
</script>

<span class={tone}><RowIcon name={tone} size={14} />{text}</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 0.3rem;
    padding: 0.12rem 0.55rem 0.12rem 0.4rem;
    border-radius: 1rem;
    color: var(--tone);
    background: var(--tone-soft);
    font-size: 0.87rem;
    font-weight: 580;
    white-space: nowrap;
  }
</style>
