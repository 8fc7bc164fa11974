import type { Mirror } from "./repositories/catalog.ts";
import type { Place } from "./repositories/place.ts";

interface Shown extends Place {
  mirror: Mirror;
  label: string;
}

const REFERENCE = /(?<![^\s([`"'*])([^\s([`"'*:]+):L?(\d+)(?:[-–]L?(\d+))?(?!\w|\.\d)/g;
const LINK_OR_ADDRESS = /https?:\/\/[^\s<>"'`)\]]*[^\s<>"'`)\].,;:!?]|[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;

function permalink({ mirror, path }: Shown, startLine: number, endLine: number): string[] {
  if (!mirror.webUrl) return [];
  const file = path.split("/").map(encodeURIComponent).join("/");
  const lines = startLine === endLine ? `L${startLine}` : `L${startLine}-L${endLine}`;
  return [`${mirror.webUrl}/blob/${mirror.commit}/${file}#${lines}`];
}

function numbersIn(text: string): string[] {
  return (text.match(NUMBER) ?? []).map((number) => number.replaceAll(",", ""));
}

/** What one answer may rest on. This proves that the evidence exists, not that a sentence follows from it. */
export class Evidence {
  #shown: Shown[] = [];
  #several: boolean;
  #links = new Set<string>();
  #numbers = new Set<string>();

  constructor(mirrors: Mirror[]) {
    this.#several = mirrors.length > 1;
  }

  /** Records lines as shown, and gives the reference to them. */
  cite(mirror: Mirror, { path, startLine, endLine }: Place): string {
    const label = (this.#several ? `${mirror.name}/${path}` : path).replace(/[\s:([`"'*]/g, (character) =>
      Buffer.from(character).toString("hex").replace(/../g, "%$&"),
    );
    this.#shown.push({ mirror, label, path, startLine, endLine });
    return `${label}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
  }

  /** Records the figures, links and addresses in the owner's own words. */
  show(text: string): string {
    for (const link of text.match(LINK_OR_ADDRESS) ?? []) this.#links.add(link);
    return this.showCode(text);
  }

  /** Records figures alone: a link or an address in a repository may be anyone's. */
  showCode(text: string): string {
    for (const number of numbersIn(text)) this.#numbers.add(number).add(String(Math.round(Number(number))));
    return text;
  }

  /** The line with its permalinks added, and whatever in it was never shown. */
  check(line: string): { text: string; unfounded: string[] } {
    const unfounded = (line.match(LINK_OR_ADDRESS) ?? []).filter((link) => !this.#links.has(link));
    const links: string[] = [];
    const prose = line.replace(LINK_OR_ADDRESS, " ").replace(REFERENCE, (reference, label, from, to = from) => {
      const [start, end] = [Number(from), Number(to)];
      const file = this.#shown.filter((shown) => shown.label === label);
      // A time of day, a ratio or a port.
      if (file.length === 0 && !/\/|\.[a-z]/i.test(label)) return reference;
      const shown = file.find(({ startLine, endLine }) => startLine <= start && start <= end && end <= endLine);
      if (shown) links.push(...permalink(shown, start, end));
      else unfounded.push(reference);
      return " ";
    });
    unfounded.push(...numbersIn(prose).filter((number) => !this.#numbers.has(number)));
    return { text: [line, ...new Set(links)].join(" "), unfounded };
  }
}
