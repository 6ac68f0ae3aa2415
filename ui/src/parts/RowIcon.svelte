<script lang="ts">
  import type { ROW_ICONS } from '../tones';

  /** It points at the one that `App` draws. An icon of its own in each row took half of a table's time. */
  const { name, size }: { name: keyof typeof ROW_ICONS; size: number } = $props();
</script>

<svg width={size} height={size} aria-hidden="true"><use href="#icon-{name}" width={size} height={size} /></svg>
