<script lang="ts">
  import Tabs from '../../parts/Tabs.svelte';
  import { t } from '../../text.svelte';
  import LotCheck from './LotCheck.svelte';
  import Lots from './Lots.svelte';
  import Tags from './Tags.svelte';

  let part = $state<'tags' | 'lots'>('tags');
  let sale = $state<string>();
</script>

{#snippet heading()}
  <h1>{t('screen-stock')}</h1>
  <Tabs
    names={['tags', 'lots'] as const}
    value={part}
    label={(name) => t(`stock-${name}`)}
    onchange={(name) => (part = name)}
  />
  <span class="grow"></span>
{/snippet}

{#if sale !== undefined}
  <LotCheck {sale} onclose={() => (sale = undefined)} />
{:else if part === 'tags'}
  <Tags {heading} />
{:else}
  <Lots {heading} onopen={(chosen) => (sale = chosen)} />
{/if}
