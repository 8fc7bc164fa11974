import type { Stored } from "./plugin.ts";

let lastId = 1000;

/** A cloud's objects of one type. */
export class Table<T extends object> {
  #rows = new Map<string, Stored<T>>();
  #conflict: (a: T, b: T) => string | false;

  /** `conflict` gives the service's error if two objects cannot both exist. */
  constructor(conflict: (a: T, b: T) => string | false = () => false) {
    this.#conflict = conflict;
  }

  get all(): Stored<T>[] {
    return [...this.#rows.values()];
  }

  find(id: string | number): Stored<T> | undefined {
    return this.#rows.get(String(id));
  }

  get(id: string | number): Stored<T> {
    const row = this.find(id);
    if (!row) throw new Error(`${id} was not found (not_found)`);
    return row;
  }

  add(row: T): Stored<T> {
    return this.#put({ ...row, id: String(++lastId) });
  }

  change(id: string, changes: Partial<T>): Stored<T> {
    return this.#put({ ...this.get(id), ...changes });
  }

  remove(id: string): void {
    this.#rows.delete(id);
  }

  #put(row: Stored<T>): Stored<T> {
    for (const other of this.all) {
      const conflict = other.id !== row.id && this.#conflict(row, other);
      if (conflict) throw new Error(conflict);
    }
    this.#rows.set(row.id, row);
    return row;
  }
}
