/** Something that the owner has to put right. The message lists every mistake found, and needs no stack trace. */
export class Mistakes extends Error {
  readonly list: string[];

  constructor(heading: string, list: string[]) {
    super([heading, ...list.map((mistake) => `  - ${mistake}`)].join("\n"));
    this.list = list;
  }
}
