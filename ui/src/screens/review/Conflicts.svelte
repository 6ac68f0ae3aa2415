<script lang="ts">
  import { openRequest } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Empty from '../../parts/Empty.svelte';
  import Pager, { PAGE_SIZE } from '../../parts/Pager.svelte';
  import Pending from '../../parts/Pending.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { hint, moment, relative, t } from '../../text.svelte';
  import { TAG_TONES } from '../../tones';

  const conflicts = new Live(() => call('ListConflicts', {}));
  let offset = $state(0);
  let closing = $state<{ id: number; reason: string }>();
</script>

<Pending live={conflicts} />
{#each conflicts.value?.slice(offset, offset + PAGE_SIZE) ?? [] as { id, raised_at, sides } (id)}
  <section class="card">
    <div class="row head">
      <h2 class="grow">{t(sides[0].tid === sides[1].tid ? 'conflict-tag' : 'conflict-vehicle')}</h2>
      <span class="muted" title={moment(raised_at)}>{relative(raised_at)}</span>
      <button class="compact" onclick={() => (closing = { id, reason: '' })}>{t('close-conflict')}</button>
    </div>
    <table>
      <tbody>
        {#each sides as { station, own, tid, placa, state, request } (station)}
          <tr>
            <td>{station}</td>
            <td class="tight mono"><b>{placa}</b></td>
            <td class="tight"><TagId {tid} /></td>
            <td class="tight"><Badge tone={TAG_TONES[state]} text={t(`tag-${state}`)} /></td>
            <td class="tight">
              {#if request !== null}
                <button class="compact quiet" onclick={() => openRequest(request, own ? undefined : station)}>
                  {t('see-request')}
                </button>
              {/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </section>
{:else}
  {#if conflicts.value}<Empty message="no-conflicts" />{/if}
{/each}
<Pager bind:offset total={conflicts.value?.length ?? 0} />

{#if closing}
  {const order = $derived(closing)}
  <Dialog
    title={t('close-conflict')}
    action={t('close-conflict')}
    onsubmit={() => call('CloseConflict', order)}
    onclose={() => (closing = undefined)}
  >
    <p>{hint('close-conflict')}</p>
    <label class="field">{t('what-was-done')}<input bind:value={closing.reason} /></label>
  </Dialog>
{/if}

<style>
  .head {
    padding: 0.6rem 1rem;
    border-bottom: 1px solid var(--line);
  }

  h2 {
    font-size: 1rem;
  }
</style>
