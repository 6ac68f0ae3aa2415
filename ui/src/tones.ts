// How each state looks. Waiting is never red, and every tone has its own icon.

import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import Clock from '@lucide/svelte/icons/clock';
import OctagonX from '@lucide/svelte/icons/octagon-x';
import Pencil from '@lucide/svelte/icons/pencil';
import Trash from '@lucide/svelte/icons/trash-2';
import TriangleAlert from '@lucide/svelte/icons/triangle-alert';

import type { Authenticity, RequestState, Standing, TagState, TrayState } from './types';

export const ICONS = { good: CircleCheck, wait: Clock, warn: TriangleAlert, bad: OctagonX, plain: CircleDashed };

export const ROW_ICONS = { ...ICONS, edit: Pencil, remove: Trash };

export type Tone = keyof typeof ICONS;

export const REQUEST_TONES: Record<RequestState, Tone> = {
  held: 'wait',
  queued: 'wait',
  handed: 'wait',
  sending: 'wait',
  polling: 'wait',
  done: 'good',
  refused: 'bad',
  in_doubt: 'warn',
  exhausted: 'warn',
  withdrawn: 'plain',
  abandoned: 'plain',
};

export const AUTHENTICITY_TONES: Record<Authenticity['is'], Tone> = {
  verified: 'good',
  edited: 'warn',
  unverified: 'plain',
  disputed: 'warn',
};

export const TAG_TONES: Record<TagState, Tone> = {
  blank: 'plain',
  requested: 'wait',
  granted: 'warn',
  ready: 'good',
  in_transit: 'wait',
  dispatched: 'plain',
  suspect: 'warn',
  fitted: 'wait',
  bound: 'good',
  cancelling: 'wait',
  cancelled: 'plain',
  refused: 'bad',
  scrapped: 'plain',
};

export const STANDING_TONES: Record<Standing, Tone> = {
  blank: 'plain',
  foreign: 'warn',
  not_allowed: 'bad',
  requested: 'wait',
  granted: 'wait',
  ready: 'good',
  dispatched: 'warn',
  suspect: 'warn',
  cancelling: 'bad',
  altered: 'bad',
  fitted: 'warn',
  bound: 'warn',
  cancelled: 'bad',
  refused: 'bad',
  scrapped: 'bad',
  elsewhere: 'warn',
};

export const TRAY_TONES: Record<TrayState, Tone> = {
  heard: 'plain',
  stray: 'warn',
  taken: 'plain',
  requested: 'wait',
  granted: 'wait',
  ready: 'good',
  failed: 'bad',
};
