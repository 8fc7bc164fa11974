/** Who is behind git's "Name <address>": the owner, someone else, or a program. */
import { ranked } from "../facts/text.ts";
import { git, type Snapshot } from "../git.ts";

export const OWNER = Symbol("owner");

/** Someone else is known by one of their signatures, the same for all that share a name or an address. */
export type Person = typeof OWNER | string;

const BOT_NAME =
  /\[bot\]|(^|[ _-])(ro)?bot$|^(dependabot|renovate|greenkeeper|imgbot(app)?|github[ -]actions?|semantic-release|copilot|travis[ -]ci|jenkins|weblate)$/;
/** Coding assistants too: one that signs every commit is no rival for the authorship. */
const BOT_ADDRESS =
  /\[bot\]@|^(actions?@github\.com|(copilot|cursoragent)@.*|(noreply|claude[\w-]*|codex)@(anthropic|openai)\.com|ai@cursor\.sh|noreply@aider\.chat)$|^bot@|[_-]bot@/;

const fold = (text: string): string => text.normalize().toLowerCase().replace(/\s+/g, " ").trim();

/** GitHub's no-reply address comes with and without the account's number. */
const foldAddress = (address: string): string => fold(address).replace(/^\d+\+(?=.*@users\.noreply\.github\.com$)/, "");

function partsOf(signature: string): { name: string; address: string } {
  const [, name = "", address = ""] = /^([^<]*)<?([^>]*)/.exec(signature) ?? [];
  return { name: fold(name), address: foldAddress(address) };
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** By the .mailmap of that commit, and no other. git itself would apply it to authors but not to co-authors. */
async function mailmap({ gitDir, commit }: Snapshot, signatures: string[]): Promise<string[]> {
  const settings = ["-c", `mailmap.blob=${commit}:.mailmap`, "-c", "mailmap.file=/dev/null"];
  const input = signatures.map((signature) => `${signature}\n`).join("");
  return (await git(["-C", gitDir, "--git-dir", gitDir, ...settings, "check-mailmap", "--stdin"], input)).split("\n");
}

/** The person behind each signature. A bot's is left out. Each identity is a name, an address or a signature. */
export async function identify(
  signatures: string[],
  identities: string[],
  mailmapAt: Snapshot | undefined,
): Promise<Map<string, Person>> {
  const addresses = identities.flatMap((identity) => /[^\s<>]+@[^\s<>]+/.exec(identity) ?? []);
  const asked = [...signatures, ...addresses.map((address) => `<${address}>`)];
  const proper = (mailmapAt ? await mailmap(mailmapAt, asked) : asked).map(partsOf);
  const ownNames = new Set(identities.filter((identity) => !identity.includes("@")).map(fold));
  const ownAddresses = new Set([
    ...addresses.map(foldAddress),
    ...proper.slice(signatures.length).map((p) => p.address),
  ]);
  const isOwn = ({ name, address }: ReturnType<typeof partsOf>): boolean =>
    ownNames.has(name) || ownAddresses.has(address);
  const all = signatures.map((signature, at) => {
    const { name, address } = proper[at] ?? partsOf(signature);
    return { signature, name, address, key: `${name} <${address}>` };
  });
  const own = new Set(all.filter((one) => isOwn(one) || isOwn(partsOf(one.signature))).map(({ key }) => key));
  const others = all.filter(
    ({ key, name, address }) => !own.has(key) && !BOT_NAME.test(name) && !BOT_ADDRESS.test(address),
  );

  // A rival who was counted as two people would make the owner the main author too easily.
  const sameAs = new Map<string, string>();
  const rootOf = (label: string): string => {
    let root = label;
    for (let next = sameAs.get(root); next; next = sameAs.get(root)) root = next;
    if (root !== label) sameAs.set(label, root);
    return root;
  };
  for (const { signature, name, address } of others) {
    for (const label of [name, address].filter(Boolean)) {
      if (rootOf(signature) !== rootOf(label)) sameAs.set(rootOf(label), rootOf(signature));
    }
  }
  return new Map<string, Person>([
    ...all.filter(({ key }) => own.has(key)).map(({ signature }): [string, Person] => [signature, OWNER]),
    ...others.map(({ signature }): [string, Person] => [signature, rootOf(signature)]),
  ]);
}

const SUGGESTED = 3;

/** Of each commit's signatures, those that resemble an identity, and then the most frequent. */
export function likelyIdentities(signatures: string[], identities: string[]): string[] {
  const telling = (text: string): string[] =>
    wordsOf(
      fold(text)
        .normalize("NFD")
        .replace(/\p{M}|@[^\s>]*/gu, ""),
    ).filter(({ length }) => length > 2);
  const own = identities.flatMap(telling);
  const resembles = (signature: string): number =>
    Number(telling(signature).some((word) => own.some((part) => word.includes(part))));
  return ranked(signatures.map((signature) => [signature, 1]))
    .map(([signature]) => ({ signature, likeness: resembles(signature) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, SUGGESTED)
    .map(({ signature }) => signature.replace(/\p{C}/gu, "").slice(0, 120));
}

/** An @ makes a mention only at the start of a word that is no package: not in "vary@0.1.0" or "@types/node". */
const WORD = /(?:(?<![\p{L}\p{N}])@(?![\w-]+\/\w|v?\d+\.\d))?[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}\p{N}]+)*/gu;
const CREDIT = /^(by|from|thanks|thx|via|cc)$/;

/**
 * Takes @mentions and these people's names out of subjects. "Mark" and "root" are also words, so a name in lower
 * case goes only beside another of that person's, or after "by" or "thanks"; and a first word stays if others use it so.
 */
export function withoutNames(subjects: string[], signatures: string[]): string[] {
  const [parts, pairs, handles] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { name, address } of signatures.map(partsOf)) {
    const words = name.match(WORD) ?? [];
    for (const [at, word] of words.entries()) {
      parts.add(word);
      if (at > 0) pairs.add(`${words[at - 1]} ${word}`);
    }
    handles.add(name).add(address.replace(/@.*/, ""));
  }
  // An address without a dot, such as "bob@laptop", is told from "react@next" only by being someone's.
  const addresses = new Set(signatures.map((signature) => partsOf(signature).address));
  const texts = subjects.map((subject) =>
    subject.normalize().replace(/[\w.+-]+@[\w.-]*\w/g, (found) => (addresses.has(fold(found)) ? "…" : found)),
  );
  const split = texts.map((subject) => subject.match(WORD) ?? []);
  const spellings = new Set(split.flat());
  return texts.map((subject, row) => {
    const words = (split[row] as string[]).map((word) => word.toLowerCase());
    let at = -1;
    const replace = (word: string): string => {
      const [before = "", lower = "", after = ""] = [words[at++], words[at], words[at + 1]];
      if (word.startsWith("@") || (handles.has(lower) && CREDIT.test(before))) return "…";
      const isCapitalised = word !== lower && word !== word.toUpperCase();
      if (!parts.has(lower)) return isCapitalised && before === "thanks" ? "…" : word;
      const isName =
        pairs.has(`${before} ${lower}`) ||
        pairs.has(`${lower} ${after}`) ||
        (isCapitalised && (at > 0 || !spellings.has(lower)));
      return isName ? "…" : word;
    };
    return subject.replace(WORD, replace).replace(/…(\.? …)+/g, "…");
  });
}
