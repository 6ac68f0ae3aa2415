<script lang="ts">
  import type { ROW_ICONS } from '../tones';

  /** It points at the one that `App` draws. A whole icon is too slow to build in each row. */
  const { name, size }: { name: keyof typeof ROW_ICONS; size: number } = $props();
</script>

<svg width={size} height={size} aria-hidden="true"><use href="#icon-{name}" width={size} height={size} /></svg>
