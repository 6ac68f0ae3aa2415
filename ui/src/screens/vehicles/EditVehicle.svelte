<script lang="ts">
  import { untrack } from 'svelte';

  import { changes } from '../../changes';
  import Dialog from '../../parts/Dialog.svelte';
  import { Live } from '../../live.svelte';
  import { asProblem, call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { Form } from '../install/form.svelte';

  /** `listed` is this fleet's own word on the vehicle. */
  const { fleet, listed, onclose }: { fleet: string; listed: Form; onclose: () => void } = $props();
  const spec = new Live(() => call('GetForm', {}));
  const form = $state(untrack(() => ({ ...listed })));
  const placa = $derived(listed.placa ?? '');
  const fields = $derived(spec.value?.fields.filter(({ label }) => !label) ?? []);
  let faulty = $state<string>();

  async function save(): Promise<void> {
    await call('EditListedVehicle', { fleet, placa, changes: changes(listed, form) as Form }).catch(
      (thrown: unknown) => {
        faulty = asProblem(thrown).args.field;
        document.querySelector<HTMLElement>(`dialog [name="${faulty}"]`)?.focus();
        throw thrown;
      },
    );
  }
</script>

{#if spec.value}
  <Dialog title={t('edit-vehicle', { name: placa })} action={t('save')} wide onsubmit={save} {onclose}>
    <p class="muted">{hint('edit-vehicle', { fleet })}</p>
    <div class="fields">
      {#each fields as { name } (name)}
        <label class="field">
          {t(`field-${name}`)}
          <input
            {name}
            autocomplete="off"
            aria-invalid={name === faulty}
            bind:value={() => form[name] ?? '', (text) => (form[name] = text)}
          />
        </label>
      {/each}
    </div>
  </Dialog>
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(12rem, 1fr));
    gap: 0.6rem;
  }

  [aria-invalid='true'] {
    border-color: var(--bad);
  }
</style>
