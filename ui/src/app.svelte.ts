// What the whole window shares: where the person is, the station's status and passing messages.

import { createContext } from 'svelte';

import { call } from './shell';
import type { BenchMode, BenchView, Decision, FleetChoices, RequestView, Status } from './types';
import { Live } from './live.svelte';
import { t } from './text.svelte';

export type Screen = 'install' | 'prepare' | 'queue' | 'review' | 'stock' | 'vehicles' | 'settings';
export type Section =
  | 'environment'
  | 'certificate'
  | 'programmer'
  | 'connection'
  | 'contract'
  | 'preferences'
  | 'users'
  | 'data'
  | 'hub'
  | 'doctor';

/** An import that is being previewed. */
export interface Importing {
  paths: string[];
  choices: FleetChoices;
  name?: string;
}

export const place = $state<{
  screen: Screen;
  section: Section;
  request?: number;
  /** Set while `request` is another station's. */
  station?: string;
  importing?: Importing;
  /** The fleet that is being worked on, which the station remembers. */
  fleet: string;
  unlocking: boolean;
  /** The files of pouches that are to be taken in, one after another. */
  pouches: string[];
}>({
  screen: 'install',
  section: 'environment',
  fleet: '',
  unlocking: false,
  pouches: [],
});

export function go(screen: Screen, section: Section = place.section): void {
  Object.assign(place, { screen, section, request: undefined, station: undefined });
}

export function takeFleet(name: string): void {
  place.fleet = name;
  void call('TakeFleet', { fleet: name });
}

/** Shows the preview of an import. CRLVs join the one that is under way, and a spreadsheet takes the place of its own. */
export function importFiles(given: string[]): void {
  const isSheet = (path: string): boolean => /\.(xlsx?|xlsm|ods|csv|txt)$/i.test(path);
  const earlier = place.importing;
  const hasNewSheet = given.some(isSheet);
  const kept = earlier?.paths.filter((path) => !given.includes(path) && !(hasNewSheet && isSheet(path))) ?? [];
  const fresh = { sheet: null, meanings: {}, fixes: [], set: earlier?.choices.set ?? {}, fitted: false };
  // Fixes go by row, and new files move the rows of CRLVs.
  const keepsChoices = earlier && !hasNewSheet && kept.length === 1 && kept.some(isSheet);
  place.importing = {
    paths: [...kept, ...given],
    choices: keepsChoices ? earlier.choices : fresh,
    name: hasNewSheet ? undefined : earlier?.name,
  };
  go('vehicles');
}

/** A dialog is about the screen as it is, so nothing that is dropped, pasted or typed may change that from under it. */
export function isDialogOpen(): boolean {
  return document.querySelector('dialog[open]') !== null;
}

/** Tells a request from those of every station. */
export function keyOf({ id, station }: RequestView): string {
  return `${id} ${station?.name ?? ''}`;
}

export function openRequest(request?: number, station?: string): void {
  Object.assign(place, { request, station });
}

export const [getStatus, setStatus] = createContext<() => Status>();

export function isSupervisor({ access }: Status): boolean {
  return access.state === 'open' || (access.state === 'signed_in' && access.role === 'supervisor');
}

export const toast = $state({ text: '' });
let fading: ReturnType<typeof setTimeout>;

export function announce(text: string): void {
  toast.text = text;
  clearTimeout(fading);
  fading = setTimeout(() => (toast.text = ''), 4000);
}

/** Posts a decision for other stations to carry out. Each request's `since` says how the person saw it. */
export async function decideRemote(theirs: RequestView[], decision: Decision, note: string | null): Promise<void> {
  const requests = theirs.flatMap(({ station, id, since }) =>
    station ? [{ station: station.name, id, seen: since }] : [],
  );
  announce(t('decisions-posted', { count: await call('DecideRemote', { requests, decision, note }) }));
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
