import type { Line } from "irc-framework";
import { MULTILINE } from "../../contract/chat.ts";

/** Makes one line of a multi-line message, and drops every other batch, such as replayed history. */
export class Batches {
  #open = new Map<string, Line>();

  /** The line to act on, if this one is or completes one. Ergo bounds a batch's size, and sends it in one piece. */
  take(line: Line): Line | undefined {
    const [first = "", second = "", target = ""] = line.params;
    if (line.command === "BATCH") {
      const id = first.slice(1);
      if (second === MULTILINE && !("batch" in line.tags)) this.#open.set(id, { ...line, params: [target] });
      if (first.startsWith("+")) return undefined;
      const whole = this.#open.get(id);
      this.#open.delete(id);
      return whole;
    }
    if (line.tags.batch === undefined) return line;
    const whole = this.#open.get(line.tags.batch);
    if (whole) {
      const before = whole.params[1];
      const joint = `${MULTILINE}-concat` in line.tags ? "" : "\n";
      whole.command = line.command;
      whole.params[1] = before === undefined ? second : before + joint + second;
    }
    return undefined;
  }
}
