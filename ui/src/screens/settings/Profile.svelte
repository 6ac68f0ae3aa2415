<script lang="ts">
  import { announce } from '../../app.svelte';
  import { Live, Task } from '../../live.svelte';
  import Dialog from '../../parts/Dialog.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickDestination, pickFile, PROFILE_EXTENSION } from '../../shell';
  import { hint, moment, t } from '../../text.svelte';

  const profile = new Live(() => call('GetProfile', {}));
  const peers = new Live(() => call('ListPeers', {}));
  const task = new Task();
  let following = $state<{ name: string | null }>();

  async function save(): Promise<void> {
    const file = await pickDestination(t('profile-file'), PROFILE_EXTENSION);
    if (file) await call('ExportProfile', { file }).then(() => announce(t('saved')));
  }

  async function apply(): Promise<void> {
    const path = await pickFile(PROFILE_EXTENSION);
    if (path) await call('ImportProfile', { path }).then(() => announce(t('pouch-profile')));
  }
</script>

<div>
  <h2>{t('profile')}</h2>
  <p class="muted">{hint('profile')}</p>
</div>
{#if profile.value}
  {const { publishes, publisher, fingerprint, version } = $derived(profile.value)}
  <div class="row option">
    <p class="grow">
      <b>
        {fingerprint
          ? t(publishes ? 'profile-publishes' : 'profile-follows', { name: publisher ?? '', fingerprint })
          : t('profile-none')}
      </b>
      {#if version}<br /><span class="muted small">{t('profile-version', { when: moment(version) })}</span>{/if}
    </p>
    {#if publishes || publisher || peers.value?.stations.length}
      <button class="compact quiet" onclick={() => (following = { name: null })}>{t('follow-profile')}</button>
    {/if}
  </div>
  {#if task.problem}<Note problem={task.problem} />{/if}
  <div class="row">
    <button onclick={() => task.run(save)}>{t('save-profile')}</button>
    {#if !publishes}<button onclick={() => task.run(apply)}>{t('use-profile')}</button>{/if}
  </div>
{/if}

{#if following}
  {const choice = $derived(following)}
  <Dialog
    title={t('follow-profile')}
    action={t('save')}
    onsubmit={() => call('FollowProfile', choice)}
    onclose={() => (following = undefined)}
  >
    <p>{hint('follow-profile')}</p>
    <label class="field">
      {t('station')}
      <select bind:value={following.name}>
        <option value={null}>{t('profile-none')}</option>
        {#each peers.value?.stations ?? [] as { name } (name)}<option value={name}>{name}</option>{/each}
      </select>
    </label>
  </Dialog>
{/if}
