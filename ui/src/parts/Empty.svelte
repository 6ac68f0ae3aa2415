<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import type { Snippet } from 'svelte';

  import { hint, t } from '../text.svelte';

  const { message, children }: { message: string; children?: Snippet } = $props();
</script>

<div class="card stack">
  <Inbox size={36} strokeWidth={1.5} color="var(--muted)" />
  <div>
    <h2>{t(message)}</h2>
    <p class="muted">{hint(message)}</p>
  </div>
  {@render children?.()}
</div>

<style>
  .card {
    align-items: center;
    padding: 3rem 1rem;
    text-align: center;
  }
</style>
