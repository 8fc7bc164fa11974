/**
 * Take the place of two globals in the doorman's bundle. Anthropic's SDK touches both, and either would make Node load
 * all of its own fetch, which holds 8 MiB.
 */

/** Checks no name or value: `node:http` does, before anything is sent. */
export class Headers extends Map<string, string> {
  constructor(fields: Iterable<[string, unknown]> | object = {}) {
    super();
    for (const [name, value] of Symbol.iterator in fields ? fields : Object.entries(fields))
      this.append(name, String(value));
  }

  append(name: string, value: string): void {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }

  override set(name: string, value: string): this {
    return super.set(name.toLowerCase(), value);
  }

  // @ts-expect-error The standard's answer for a missing field is null.
  override get(name: string): string | null {
    return super.get(name.toLowerCase()) ?? null;
  }

  override has(name: string): boolean {
    return super.has(name.toLowerCase());
  }

  override delete(name: string): boolean {
    return super.delete(name.toLowerCase());
  }
}

/** The SDK only asks whether a request's body is one. */
export class FormData {}
