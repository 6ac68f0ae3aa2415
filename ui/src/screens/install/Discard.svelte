<script lang="ts">
  import Dialog from '../../parts/Dialog.svelte';
  import { hint, t } from '../../text.svelte';
  import type { Draft } from '../../types';

  const { draft, ondiscard, onclose }: { draft: Draft; ondiscard: () => unknown; onclose: () => void } = $props();
</script>

<Dialog
  title={t('discard', { name: draft.form.placa?.toUpperCase() ?? t('no-plate') })}
  action={t('discard-form')}
  danger
  onsubmit={async () => ondiscard()}
  {onclose}
>
  <p>{hint('discard-form')}</p>
</Dialog>
