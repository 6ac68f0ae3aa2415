<script lang="ts">
  import { untrack } from 'svelte';

  import { announce } from '../../app.svelte';
  import { changes } from '../../changes';
  import { Task } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import { call, pickFile } from '../../shell';
  import { t } from '../../text.svelte';
  import type { ConnectionChanges, SettingsView } from '../../types';

  const { settings }: { settings: SettingsView } = $props();
  const task = new Task();
  const form = $state(
    untrack(() => {
      const { proxy, address, allow_plain_http, timeout_s } = settings.connection;
      const { url = '', user = null } = proxy.kind === 'manual' ? proxy : {};
      return {
        client_id: settings.client_id,
        address,
        allow_plain_http,
        timeout_s,
        kind: proxy.kind,
        url,
        user,
        password: '',
      };
    }),
  );

  let saved = entered();

  function entered(): ConnectionChanges {
    const { client_id, address, allow_plain_http, timeout_s, kind, url, user } = form;
    const proxy = kind === 'manual' ? { kind, url, user: user || null } : { kind };
    return { client_id: client_id ?? '', address: address ?? '', allow_plain_http, timeout_s, proxy };
  }

  async function save(): Promise<void> {
    const edited = entered();
    await call('SetConnection', { changes: changes(saved, edited), proxy_password: form.password || null });
    saved = edited;
    form.password = '';
    announce(t('saved'));
  }

  async function addRoot(): Promise<void> {
    const path = await pickFile('crt', 'cer', 'pem', 'der', 'p7b', 'p7c');
    if (path) await call('AddRoot', { path });
  }

  function removeRoot(index: number): Promise<unknown> {
    const remove_roots = settings.connection.roots.slice(index, index + 1);
    return call('SetConnection', { changes: { remove_roots }, proxy_password: null });
  }
</script>

<form class="stack" onsubmit={task.submit(save)}>
  <div class="pair">
    <label class="field">{t('address')}<input placeholder="https://" bind:value={form.address} /></label>
    <label class="field">{t('client-id')}<input bind:value={form.client_id} /></label>
    <label class="field">
      {t('step-proxy')}
      <select bind:value={form.kind}>
        {#each ['system', 'direct', 'manual'] as kind (kind)}<option value={kind}>{t(`proxy-${kind}`)}</option>{/each}
      </select>
    </label>
    <label class="field">
      {t('timeout')}<input type="number" required min="1" max="600" bind:value={form.timeout_s} />
    </label>
    {#if form.kind === 'manual'}
      <label class="field">{t('proxy-address')}<input placeholder="http://" bind:value={form.url} /></label>
      <div class="pair">
        <label class="field">{t('proxy-user')}<input bind:value={form.user} /></label>
        <label class="field">
          {t('proxy-password')}<input type="password" autocomplete="off" bind:value={form.password} />
        </label>
      </div>
    {/if}
  </div>
  <label class="check"><input type="checkbox" bind:checked={form.allow_plain_http} />{t('allow-plain-http')}</label>
  {#each settings.root_names as name, index (index)}
    <div class="row option">
      <p class="grow">{t('trusted-root')}: <b>{name}</b></p>
      <button type="button" class="compact" onclick={() => task.run(() => removeRoot(index))}>{t('forget')}</button>
    </div>
  {/each}
  {#if task.problem}<Note problem={task.problem} />{/if}
  <div class="row">
    <button class="primary">{t('save')}</button>
    <button type="button" onclick={() => task.run(addRoot)}>{t('add-root')}</button>
  </div>
</form>
