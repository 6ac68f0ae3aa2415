<script lang="ts">
  import { announce, getStatus, go } from '../../app.svelte';
  import Badge from '../../parts/Badge.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import TagId from '../../parts/TagId.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import { TAG_TONES } from '../../tones';
  import type { RemoteTagView } from '../../types';
  import { job } from '../install/form.svelte';

  const { tags }: { tags: RemoteTagView[] } = $props();
  const status = getStatus();
  let cancelling = $state<{ tid: string; reason: string }>();

  function replace({ tid, form }: RemoteTagView): void {
    job.begin({ is: 'replacement', tid }, form, 'fleet');
    go('install');
  }
</script>

<div class="card">
  <table>
    <thead>
      <tr>
        <th>{t('field-placa')}</th><th>{t('at-other-stations')}</th><th>{t('tag')}</th>
        <th><span class="unseen">{t('actions')}</span></th>
      </tr>
    </thead>
    <tbody>
      {#each tags as tag (tag.tid)}
        <tr>
          <td class="tight"><b class="mono">{tag.form.placa}</b></td>
          <td>{tag.station}<br /><span class="muted small">{tag.form.chassi}</span></td>
          <td class="tight">
            <TagId tid={tag.tid} />
            <Badge tone={TAG_TONES[tag.state]} text={t(`tag-${tag.state}`)} />
          </td>
          <td class="tight">
            {#if tag.is_bound}
              {#if !status().supervises_only}<button class="compact" onclick={() => replace(tag)}>
                  {t('replace-tag')}
                </button>{/if}
              <button class="compact quiet" onclick={() => (cancelling = { tid: tag.tid, reason: '' })}>
                {t('action-cancel')}
              </button>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

{#if cancelling}
  {const asked = $derived(cancelling)}
  <Dialog
    title={t('action-cancel')}
    action={t('action-cancel')}
    danger
    onsubmit={() => call('CancelTag', asked).then(() => announce(t('cancellation-asked')))}
    onclose={() => (cancelling = undefined)}
  >
    <p>{hint('action-cancel')}</p>
    <label class="field">{t('reason')}<input maxlength="60" bind:value={cancelling.reason} /></label>
  </Dialog>
{/if}
