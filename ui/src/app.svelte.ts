// What the whole window shares: where the person is, the station's status and passing messages.

import { createContext } from 'svelte';

import { call } from './shell';
import type { BenchMode, BenchView, Status } from './types';
import { Live } from './live.svelte';

export type Screen = 'install' | 'prepare' | 'queue' | 'stock' | 'vehicles' | 'settings';
export type Section =
  'environment' | 'certificate' | 'programmer' | 'connection' | 'contract' | 'preferences' | 'doctor';

export const place = $state<{
  screen: Screen;
  section: Section;
  request?: number;
  importing?: string[];
  unlocking: boolean;
}>({
  screen: 'install',
  section: 'environment',
  unlocking: false,
});

export function go(screen: Screen, section: Section = place.section): void {
  Object.assign(place, { screen, section, request: undefined });
}

export const [getStatus, setStatus] = createContext<() => Status>();

export const toast = $state({ text: '' });
let fading: ReturnType<typeof setTimeout>;

export function announce(text: string): void {
  toast.text = text;
  clearTimeout(fading);
  fading = setTimeout(() => (toast.text = ''), 4000);
}

let modeChanges: Promise<unknown> = Promise.resolve();

/** Keeps the programmer working in a mode for as long as the calling component is shown. */
export function watchBench(mode: () => BenchMode): Live<BenchView> {
  // In order: one screen's "off" must not overtake the next screen's "watch".
  const set = (mode: BenchMode): void => {
    modeChanges = modeChanges.then(() => call('WatchBench', { mode })).catch(() => undefined);
  };
  $effect(() => set(mode()));
  $effect(() => () => set('off'));
  return new Live(() => call('GetBench', {}));
}
