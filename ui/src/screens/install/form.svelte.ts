// The installation in hand. It lives outside the screen, so looking at the queue loses nothing.

import { call } from '../../shell';
import type { FormCheck, Problem, TagSource } from '../../types';

export type Form = Record<string, string>;

/** Where a field's text came from, if it was not typed. */
export type Source = 'crlv' | 'fleet' | 'previous';

/** A pause in typing this long saves the form. */
const SAVE_AFTER_MS = 300;
const NO_CHECK: FormCheck = { clean: {}, errors: {}, warnings: {}, replaces: null };

class Job {
  form = $state<Form>({});
  /** Set when the tag is not the one on the programmer. */
  tag = $state.raw<{ source: TagSource; tid: string; refusal?: Problem | null }>();
  /** The binding that was just confirmed. */
  request = $state<number>();
  check = $state.raw(NO_CHECK);
  sources = $state<Record<string, Source | undefined>>({});
  /** The form is saved under this id as it is typed, so a crash parks it. */
  draft = $state<string>(crypto.randomUUID());
  #saving?: ReturnType<typeof setTimeout>;
  /** Fields that the person has left, and whose problems are therefore shown. */
  #left = $state<Record<string, boolean>>({});
  #checks = 0;

  /** Replaces the form in hand. With `draft`, or after `park`, the old one stays parked. */
  start(form: Form = {}, { tag, source, draft }: { tag?: Job['tag']; source?: Source; draft?: string } = {}): void {
    if (draft) this.park(draft);
    const filled = Object.keys(form).filter((name) => form[name]);
    const sources = Object.fromEntries(filled.map((name) => [name, source]));
    Object.assign(this, { form, tag, sources, request: undefined, check: NO_CHECK });
    this.#left = {};
    this.#save();
    void this.review(filled);
  }

  /** Leaves the form parked, and goes on with an empty one. */
  park(next: string = crypto.randomUUID()): void {
    if (this.request === undefined) this.#save();
    Object.assign(this, { draft: next, form: {}, tag: undefined, check: NO_CHECK, sources: {} });
  }

  /** The binding was queued, so its form is no longer a draft. */
  bound(request: number): void {
    this.request = request;
    this.#save({});
  }

  #save(form: Form = $state.snapshot(this.form)): void {
    clearTimeout(this.#saving);
    void call('SaveDraft', { draft: { id: this.draft, form } });
  }

  /** Has the station check the form, and shows what it finds in these fields from now on. */
  async review(names: string[], tid = this.tag?.tid): Promise<FormCheck> {
    const turn = ++this.#checks;
    const check = await call('CheckForm', { form: $state.snapshot(this.form), tid: tid ?? null });
    if (turn === this.#checks) this.check = check;
    for (const name of names) this.#left[name] = true;
    return check;
  }

  /** Hides a field's problem while it is being mended. */
  editing(name: string): void {
    this.#left[name] = false;
    this.sources[name] = undefined;
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => this.#save(), SAVE_AFTER_MS);
  }

  finding(name: string): { problem: Problem; blocks: boolean } | undefined {
    const [error, warning] = [this.check.errors[name], this.check.warnings[name]];
    const problem = error ?? warning;
    return problem && this.#left[name] ? { problem, blocks: !!error } : undefined;
  }
}

export const job = new Job();
