// The installation in hand. It lives outside the screen, so looking at the queue loses nothing.

import { call } from '../../shell';
import type { Draft, FieldSource, FormCheck, Problem, Purpose } from '../../types';

export type Form = Record<string, string>;

/** A pause in typing this long saves the form. */
const SAVE_AFTER_MS = 300;
const NO_CHECK: FormCheck = { clean: {}, errors: {}, warnings: {}, replaces: null, crlv: null, signed: {} };

function blank(): Draft {
  return { id: crypto.randomUUID(), form: {}, purpose: { is: 'new' }, sources: {}, typed: null, reason: '' };
}

class Job {
  /** It is saved as it is typed, so a crash parks it. */
  draft = $state(blank());
  /** The binding that was just confirmed. */
  request = $state<number>();
  check = $state.raw(NO_CHECK);
  /** Whether it was taken from among the parked forms. */
  wasParked = $state(false);
  /** A document that could not be read, as a JPEG in base64, to type from. It is never stored. */
  picture = $state<string>();
  /** Whether the CRLV that filled the form was signed after the last day of every key. */
  lacksKey = $state(false);
  #saving?: ReturnType<typeof setTimeout>;
  /** Fields that the person has left, and whose problems are therefore shown. */
  #left = $state<Record<string, boolean>>({});
  #checks = 0;

  /** Leaves the form in hand parked, and begins another. */
  begin(purpose: Purpose = { is: 'new' }, form: Form = {}, source?: FieldSource, reason = ''): void {
    const filled = Object.keys(form).filter((name) => form[name]);
    const sources = source ? Object.fromEntries(filled.map((name) => [name, source])) : {};
    this.#park();
    this.#take({ ...blank(), purpose, form: { ...form }, sources, reason });
  }

  /** Leaves the form in hand parked, and goes on with one that was. */
  resume(draft: Draft): void {
    this.#park();
    this.#take(structuredClone(draft));
    this.wasParked = true;
  }

  /** Throws the form in hand away. */
  clear(): void {
    this.draft.form = {};
    this.begin();
  }

  /** After an erasure: the form in hand goes if the station has deleted it, and so does a finished one. */
  async forgetIfGone(): Promise<void> {
    const stored = await call('ListDrafts', {});
    if (!stored.some(({ id }) => id === this.draft.id)) this.clear();
  }

  /** Lays a CRLV or a known vehicle over the form. The station says what stays of it. */
  async fill(found: Form, source: FieldSource): Promise<void> {
    if (this.request !== undefined) this.begin();
    clearTimeout(this.#saving);
    const draft = await call('FillDraft', { draft: $state.snapshot(this.draft), found, source });
    const wasParked = this.wasParked && draft.id === this.draft.id;
    this.#take(draft);
    this.wasParked = wasParked;
  }

  showPicture(jpeg?: string): void {
    if (this.request !== undefined) this.begin();
    this.picture = jpeg;
  }

  /** Puts back each signed value that the form departs from. */
  restoreSigned(): void {
    for (const [name, text] of Object.entries(this.check.signed)) {
      this.draft.form[name] = text;
      this.draft.sources[name] = 'crlv';
    }
    this.save();
    void this.review([]);
  }

  /** The binding was queued, so its form is no longer a draft. */
  bound(request: number): void {
    this.request = request;
    this.save({});
  }

  /** The binding was undone. Its form is there again, for the same purpose, to be mended. */
  undone({ isTagLost }: { isTagLost: boolean }): void {
    const draft = $state.snapshot(this.draft);
    const isOver = isTagLost && draft.purpose.is === 'correction';
    this.#take({ ...draft, typed: isTagLost ? null : draft.typed, purpose: isOver ? { is: 'new' } : draft.purpose });
  }

  #park(): void {
    if (this.request === undefined) this.save();
  }

  #take(draft: Draft): void {
    if (draft.id !== this.draft.id) Object.assign(this, { picture: undefined, lacksKey: false });
    Object.assign(this, { draft, request: undefined, check: NO_CHECK, wasParked: false });
    this.#left = {};
    this.save();
    void this.review(Object.keys(draft.form).filter((name) => draft.form[name]));
  }

  save(form: Form = $state.snapshot(this.draft.form)): void {
    clearTimeout(this.#saving);
    void call('SaveDraft', { draft: { ...$state.snapshot(this.draft), form } });
  }

  /** Has the station check the form, and shows what it finds in these fields from now on. */
  async review(names: string[]): Promise<FormCheck> {
    const turn = ++this.#checks;
    const { form, purpose } = $state.snapshot(this.draft);
    const check = await call('CheckForm', { form, purpose });
    if (turn === this.#checks) this.check = check;
    for (const name of names) this.#left[name] = true;
    return check;
  }

  /** Takes what is typed in a field, whose problem is hidden meanwhile. */
  type(name: string, text: string): void {
    const { form, sources } = this.draft;
    // What a plate filled in is not the next plate's.
    const stays = (other: string): boolean => other !== name && !(name === 'placa' && sources[other] === 'fleet');
    const kept = <T>(fields: Record<string, T>): Record<string, T> =>
      Object.fromEntries(Object.entries(fields).filter(([other]) => stays(other)));
    Object.assign(this.draft, { form: { ...kept(form), [name]: text }, sources: kept(sources) });
    this.#left = kept(this.#left);
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => this.save(), SAVE_AFTER_MS);
    // The mark of a good signature must not outlast the values that it is about.
    if (this.check.crlv) void this.review([]);
  }

  finding(name: string): { problem: Problem; blocks: boolean } | undefined {
    const [error, warning] = [this.check.errors[name], this.check.warnings[name]];
    const problem = error ?? warning;
    return problem && this.#left[name] ? { problem, blocks: !!error } : undefined;
  }
}

export const job = new Job();
