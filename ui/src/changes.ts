/** The fields of `edited` that differ from `original`. Saving only those undoes nobody else's change. */
export function changes<T extends object>(original: T, edited: T): Partial<T> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(original[name as keyof T]);
  return Object.fromEntries(Object.entries(edited).filter(differs)) as Partial<T>;
}
