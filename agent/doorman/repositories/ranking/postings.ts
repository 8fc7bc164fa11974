import { COUNTS, type SortedPostings } from "./index-file.ts";

function doubled(cells: Uint32Array): Uint32Array {
  const larger = new Uint32Array(cells.length * 2);
  larger.set(cells);
  return larger;
}

/** Collects postings in one log and sorts them by key at the end. A growing list for each key costs more. */
export class Postings {
  readonly #ids = new Map<string, number>();
  /** By key's id: where its newest posting lies in the log, or 0. */
  #newest: Uint32Array = new Uint32Array(1024);
  /** Pairs of a key's id and a posting. */
  #log: Uint32Array = new Uint32Array(1024);
  #end = 0;
  #passageStart = 0;
  #row = 0;

  idOf(key: string): number {
    const id = this.#ids.get(key) ?? this.#ids.size;
    this.#ids.set(key, id);
    if (id === this.#newest.length) this.#newest = doubled(this.#newest);
    return id;
  }

  /** Counts one occurrence of each key in the current passage. */
  count(ids: number[]): void {
    for (const id of ids) {
      const at = this.#newest[id] as number;
      if (at > this.#passageStart) {
        const posting = this.#log[at] as number;
        if (posting % COUNTS < COUNTS - 1) this.#log[at] = posting + 1;
      } else {
        if (this.#end === this.#log.length) this.#log = doubled(this.#log);
        this.#log[this.#end++] = id;
        this.#newest[id] = this.#end;
        this.#log[this.#end++] = this.#row * COUNTS + 1;
      }
    }
  }

  endPassage(): void {
    this.#row++;
    this.#passageStart = this.#end;
  }

  sorted(): SortedPostings {
    const log = this.#log;
    const sizes = new Uint32Array(this.#ids.size);
    for (let at = 0; at < this.#end; at += 2) (sizes[log[at] as number] as number)++;
    let total = 0;
    const next = sizes.map((size) => {
      total += size;
      return total - size;
    });
    const cells = new Uint32Array(total);
    for (let at = 0; at < this.#end; at += 2) cells[(next[log[at] as number] as number)++] = log[at + 1] as number;
    return { keys: [...this.#ids.keys()], sizes, cells };
  }
}
