// Words, times and numbers in the chosen language.

import { FluentBundle, FluentResource, type FluentVariable } from '@fluent/bundle';

import { pulse } from './live.svelte';
import type { Authenticity, Loss, Language, Problem } from './types';

const sources = import.meta.glob<string>('../../locales/*/{problems,terms,window}.ftl', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export const locale = $state<{ language: Language }>({ language: 'pt-BR' });

const bundle = $derived.by(() => {
  const bundle = new FluentBundle(locale.language, { useIsolating: false });
  for (const [path, source] of Object.entries(sources)) {
    if (path.includes(`/${locale.language}/`)) bundle.addResource(new FluentResource(source));
  }
  return bundle;
});

type Variables = Record<string, FluentVariable>;

function format(id: string, variables: Variables, attribute?: string): string | undefined {
  const message = bundle.getMessage(id);
  const pattern = attribute ? message?.attributes[attribute] : message?.value;
  return pattern ? bundle.formatPattern(pattern, variables, []) : undefined;
}

export function t(id: string, variables: Variables = {}): string {
  return format(id, variables) ?? `⟦${id}⟧`;
}

/** A message's second sentence, which says what to do. */
export function hint(id: string, variables: Variables = {}): string {
  return format(id, variables, 'hint') ?? '';
}

/** What happened, and what to do about it. */
export function explain({ code, args }: Problem): [string, string] {
  // Only a count becomes a number, for plurals. Any other run of digits may be an identifier.
  const typed = Object.entries(args).map(([name, text]) => [name, ['count', 'days'].includes(name) ? +text : text]);
  const variables = Object.fromEntries(typed) as Variables;
  return [t(code, variables), hint(code, variables)];
}

/** Making a formatter costs far more than using it, and a list uses one in every row. */
const numbers = $derived(new Intl.NumberFormat(locale.language));
const moments = $derived(new Intl.DateTimeFormat(locale.language, { dateStyle: 'short', timeStyle: 'medium' }));
const days = $derived(new Intl.DateTimeFormat(locale.language, { dateStyle: 'short' }));
const distances = $derived(new Intl.RelativeTimeFormat(locale.language, { style: 'short' }));

export function number(value: number): string {
  return numbers.format(value);
}

export function moment(time: string): string {
  return moments.format(Date.parse(time));
}

/** As a date field wants it, which is how Sweden writes dates. */
export function today(): string {
  return new Intl.DateTimeFormat('sv').format();
}

export function day(time: string): string {
  return days.format(Date.parse(time));
}

/** What a vehicle's CRLV showed, in a line. */
export function authenticity(crlv: Authenticity): string {
  return t(`authenticity-${crlv.is}`, {
    day: crlv.is === 'verified' ? day(crlv.issued) : '',
    fields: crlv.is === 'edited' ? crlv.fields.map((field) => t(`field-${field}`)).join(', ') : '',
  });
}

/** A customer's own columns, in a line. */
export function ownColumns(cells: [string, string][]): string {
  return cells.flatMap(([name, text]) => (text ? [`${name}: ${text}`] : [])).join(' · ');
}

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function secondsUntil(time: string): number {
  // Reading the pulse makes the caller count along.
  return Math.round((Date.parse(time) - Math.max(pulse.now, Date.now())) / 1000);
}

/** "há 5 min" or "em 20 s". */
export function relative(time: string): string {
  const seconds = secondsUntil(time);
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? (['second', 1] as const);
  if (unit === 'second' && seconds <= 0) return t('just-now');
  return distances.format(Math.trunc(seconds / size), unit);
}

export function lossProblem({ from, until }: Loss): Problem {
  return { code: 'work-lost', args: { from: moment(from), until: moment(until) }, detail: null };
}

/** A TID's start, and the end by which people tell the tags of one batch apart. */
export function splitTid(tid: string): [string, string] {
  return [tid.slice(0, -6), tid.slice(-6)];
}
