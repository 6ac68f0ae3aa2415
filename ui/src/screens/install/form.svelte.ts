// The installation in hand. It lives outside the screen, so looking at the queue loses nothing.

import { call } from '../../shell';
import type { FormCheck, Problem, TagSource } from '../../types';

export type Form = Record<string, string>;

const NO_CHECK: FormCheck = { clean: {}, errors: {}, warnings: {} };

class Job {
  form = $state<Form>({});
  /** Set when the tag is not the one on the programmer. */
  tag = $state.raw<{ source: TagSource; tid: string }>();
  /** The binding that was just confirmed. */
  request = $state<number>();
  check = $state.raw(NO_CHECK);
  /** Fields that the person has left, and whose problems are therefore shown. */
  #left = $state<Record<string, boolean>>({});
  #checks = 0;

  start(form: Form = {}, tag?: Job['tag']): void {
    Object.assign(this, { form, tag, request: undefined, check: NO_CHECK });
    this.#left = {};
    void this.review(Object.keys(form).filter((name) => form[name]));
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
  }

  finding(name: string): { problem: Problem; blocks: boolean } | undefined {
    const [error, warning] = [this.check.errors[name], this.check.warnings[name]];
    const problem = error ?? warning;
    return problem && this.#left[name] ? { problem, blocks: !!error } : undefined;
  }
}

export const job = new Job();
