/** No row is lower, in pixels. */
const ROW_HEIGHT = 44;
/** What the banner, the title and the table's head take at least. */
const ABOVE_ROWS = 170;

/** A table's rows. Of a new page, those that fill the screen are drawn at once, and the rest just after. */
export class Rows<T> {
  #all: () => T[];
  #keyOf: (row: T) => string;
  #drawn = $state.raw<string[]>([]);

  /** Create it inside a component. */
  constructor(all: () => T[], keyOf: (row: T) => string) {
    [this.#all, this.#keyOf] = [all, keyOf];
    $effect(() => {
      const keys = all().map(keyOf);
      // A timer that is set in a frame's callback runs once that frame has been painted.
      const frame = requestAnimationFrame(() => setTimeout(() => (this.#drawn = keys)));
      return () => cancelAnimationFrame(frame);
    });
  }

  get shown(): T[] {
    const all = this.#all();
    const isNewPage = !all.some((row) => this.#drawn.includes(this.#keyOf(row)));
    return isNewPage ? all.slice(0, Math.ceil((innerHeight - ABOVE_ROWS) / ROW_HEIGHT)) : all;
  }
}
