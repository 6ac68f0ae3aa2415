// Values that follow the station, and actions that report how they went.

import { asProblem, onChange, onProgress } from './shell';
import type { JobProgress, Problem } from './types';

/** Counts the station's changes, and keeps the time for ages and countdowns. */
export const pulse = $state({ changes: 0, now: Date.now() });

// Whatever changed before the listener was in place is caught by one extra count.
void onChange(() => pulse.changes++).then(() => pulse.changes++);
setInterval(() => (pulse.now = Date.now()), 1000);
// Some views also change with time alone, as when a request becomes overdue.
setInterval(() => pulse.changes++, 30_000);

/** The long job that the person is waiting for. */
export const job = $state<{ progress: JobProgress | null }>({ progress: null });

void onProgress((progress) => (job.progress = progress));

/** Fetches again whenever the station, or any state that `fetch` reads, changes. Create it inside a component. */
export class Live<T> {
  value = $state.raw<T>();
  problem = $state.raw<Problem>();
  #busy = false;
  #missed = false;
  #retries = $state(0);

  constructor(fetch: () => Promise<T>) {
    $effect(() => {
      void pulse.changes;
      void this.#retries;
      // One fetch at a time, so answers cannot arrive out of order and a slow query cannot pile up.
      if (this.#busy) this.#missed = true;
      else void this.#take(fetch());
    });
  }

  async #take(answer: Promise<T>): Promise<void> {
    this.#busy = true;
    try {
      this.value = await answer;
      this.problem = undefined;
    } catch (thrown) {
      this.problem = asProblem(thrown);
    }
    this.#busy = false;
    if (this.#missed) this.refresh();
  }

  refresh(): void {
    this.#missed = false;
    this.#retries++;
  }
}

/** Something that a person set off. While it runs, a second click does nothing. */
export class Task {
  busy = $state(false);
  problem = $state.raw<Problem>();

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.problem = undefined;
    try {
      await work();
    } catch (thrown) {
      this.problem = asProblem(thrown);
    } finally {
      this.busy = false;
    }
  }

  /** A handler for a form's submit event. */
  submit(work: () => Promise<unknown>): (event: Event) => void {
    return (event) => {
      event.preventDefault();
      void this.run(work);
    };
  }
}
