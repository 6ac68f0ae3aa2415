<script lang="ts" generics="Name extends string">
  interface Props {
    names: readonly Name[];
    label: (name: Name) => string;
    value: Name;
    onchange: (name: Name) => void;
  }

  const { names, label, value, onchange }: Props = $props();
</script>

<div>
  {#each names as name (name)}
    <button class="compact" aria-pressed={name === value} onclick={() => onchange(name)}>{label(name)}</button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 3px;
    border-radius: 10px;
    background: var(--sunken);
  }

  button[aria-pressed='false'] {
    border-color: transparent;
    color: var(--muted);
    background: none;
  }

  @media (width < 1150px) {
    button.compact {
      padding: 0 0.4rem;
    }
  }
</style>
