<script lang="ts">
  import type { Component } from 'svelte';

  import { getStatus, isSupervisor, place, type Section } from '../../app.svelte';
  import { Live } from '../../live.svelte';
  import Note from '../../parts/Note.svelte';
  import Tabs from '../../parts/Tabs.svelte';
  import { call } from '../../shell';
  import { hint, t } from '../../text.svelte';
  import type { SettingsView } from '../../types';
  import Certificate from './Certificate.svelte';
  import Connection from './Connection.svelte';
  import Contract from './Contract.svelte';
  import Data from './Data.svelte';
  import Doctor from './Doctor.svelte';
  import Environment from './Environment.svelte';
  import Hub from './Hub.svelte';
  import Preferences from './Preferences.svelte';
  import Programmer from './Programmer.svelte';
  import Users from './Users.svelte';

  /** In the order in which a new station is set up. */
  const SECTIONS: Record<Section, Component<{ settings: SettingsView }>> = {
    environment: Environment,
    certificate: Certificate,
    programmer: Programmer,
    contract: Contract,
    connection: Connection,
    doctor: Doctor as Component<object>,
    preferences: Preferences,
    users: Users as Component<object>,
    data: Data,
    hub: Hub,
  };
  const FOR_SUPERVISORS: Section[] = ['contract', 'connection', 'preferences', 'data', 'hub'];

  const status = getStatus();
  const View = $derived(SECTIONS[place.section]);
  const settings = new Live(() => call('GetSettings', {}));
  const fixed = $derived(
    settings.value?.environment === 'treinamento' && ['contract', 'connection', 'users'].includes(place.section),
  );
</script>

<h1>{t('screen-settings')}</h1>
<Tabs
  names={Object.keys(SECTIONS) as Section[]}
  value={place.section}
  label={(name) => t(`section-${name}`)}
  onchange={(name) => (place.section = name)}
/>
<section class="card stack" aria-labelledby="section-title">
  <div>
    <h2 id="section-title">{t(`section-${place.section}`)}</h2>
    <p class="muted">{hint(`section-${place.section}`)}</p>
  </div>
  {#if settings.problem}<Note problem={settings.problem} />{/if}
  {#if fixed}
    <Note tone="plain" text="{t('not-in-training')} {hint('not-in-training')}" />
  {:else if FOR_SUPERVISORS.includes(place.section) && !isSupervisor(status())}
    <Note tone="plain" text={t('supervisor-only')} />
  {:else if settings.value}
    <View settings={settings.value} />
  {/if}
</section>

<style>
  section {
    max-width: 54rem;
  }

  /* Each section lists its choices in these rows. */
  section :global(.option) {
    flex-wrap: nowrap;
    padding: 0.6rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: 9px;
  }

  section :global(.pair) {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.8rem;
  }
</style>
