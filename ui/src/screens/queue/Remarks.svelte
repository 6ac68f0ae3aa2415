<script lang="ts">
  import Authenticity from '../../parts/Authenticity.svelte';
  import { explain, relative, t } from '../../text.svelte';
  import type { RequestView } from '../../types';

  /** What a row must say for a request to be judged without opening it. */
  const { request }: { request: RequestView } = $props();
  const { reason, waits_for, cancel_reason, overridden, actions, contact, by_hand, partner, crlv } = $derived(request);
</script>

{#if reason && waits_for !== 'link'}<p class="muted small">{reason.args.reason || explain(reason)[0]}</p>{/if}
{#if request.state === 'handed' && request.handed_to}
  <p class="muted small">{t('handed-to', { name: request.handed_to })} · {relative(request.since)}</p>
{/if}
{#if request.received_from}<p class="muted small">{t('received-from', { name: request.received_from })}</p>{/if}
{#if by_hand && !reason}<p class="muted small">{t('by-hand')}</p>{/if}
{#if partner}<p class="muted small">{t('partner')}</p>{/if}
{#if cancel_reason}<p class="muted small">{t('reason')}: {cancel_reason}</p>{/if}
{#each actions.includes('acknowledge') || actions.includes('approve') ? Object.values(overridden) : [] as warning, index (index)}
  <p class="muted small">{explain(warning)[0]}</p>
{/each}
{#if waits_for === 'approval' && crlv}<p class="small"><Authenticity {crlv} /></p>{/if}
{#if contact?.phone}<p class="small">{t('call-back')} <span>{contact.phone}</span></p>{/if}

<style>
  span {
    white-space: nowrap;
  }
</style>
