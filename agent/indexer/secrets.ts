/** Finds secrets, with secretlint's recommended rules and a few that they lack. Only the indexer carries this. */
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { linesOf, listFiles, type Snapshot } from "./git.ts";
import { isReadable, isThirdHand } from "./own-files.ts";
import { readTexts, type Scan, type Secret } from "./shown.ts";

/** These are there to hold secrets, which often have no form to be known by. */
const SECRET_FILE = [
  /(^|\/)(\.env([._-][\w.-]+)?|[^/]+\.env|\.dev\.vars|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.pypirc|\.s3cfg)$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|kubeconfig|\.kube\/config|\.aws\/credentials|\.docker\/config\.json|\.dockercfg)$/,
  /(^|\/)(\.?(secrets?|credentials)\.(json|ya?ml|toml|ini|properties|tfvars)|client_secrets?[^/]*\.json|(master|production)\.key)$/i,
  /\.(p12|pfx|jks|keystore|ppk|kdbx|tfstate(\.backup)?)$/i,
];
/** Templates, what is public by design, and a workflow or a translation that is only named so. They are searched like any file. */
const HARMLESS_FILE =
  /[._/-](example|sample|template|tmpl|dist|defaults?|schema)\b[^/]*$|^(example|sample|template)\.env$|debug\.keystore$|(^|\/)(workflows|locales?|i18n)\/.*\.(ya?ml|json)$/i;

/** From the header to the footer, or through the key's body where that is missing, however a program quotes it. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=(?:(?!-----END)[\s\S]){0,300}?[A-Za-z\d+/]{40})(?:(?:(?!-----BEGIN)[\s\S]){0,20000}?-----END|.*(?:\r?\n(?:.*[A-Za-z\d+/]{16}.*|.*: .*|))*)/g;
const TOKEN =
  /\bAIza[\w-]{35}|\beyJ[\w-]{10,500}\.eyJ[\w-]{10,5000}\.[\w-]{20}|\bAGE-SECRET-KEY-1\w{58}|\bpypi-AgE[\w-]{50}|\bsk-(?:ant|proj)-(?=[\w-]{0,60}[A-Z])(?=[\w-]{0,60}[a-z]\d)[\w-]{40}|discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{60}/g;
/** These two find candidates, which count if they look as though nobody made them up as an example. */
const IN_ADDRESS = /:\/\/[^\s:/@]{0,100}:([^\s/@"']{8,200})@/g;
const ASSIGNED =
  /(?:secret|token|passw(?:or)?d|(?:api|access|account|secret|private|signing|encryption)[_-]?key(?:_base)?)["']?\]?(?:: ?str(?:ing)?)? {0,20}(?::=|=>|[:=]) {0,20}(?:["']([^\s"']{8,500})["']|([\w+/=!@#%^&*-]{12,500})[ \t]*\r?$)/gim;
const PLACEHOLDER =
  /example|sample|dummy|fake|test|your|change|passw|secret|token|xxx|0000|1234|abcd|[<>{}()[\]\\]|^[$%/.]|:\/\/|\w\.[a-z]{2,}$/i;

/** Words have a number at their end at most, and what a program drew has digits all through. */
function looksReal(value: string): boolean {
  return /\d[a-z]+\d|[a-z]\d+[a-z]+[\W\d]/i.test(value) && !PLACEHOLDER.test(value);
}

type Range = [from: number, to: number];
interface Report {
  range: Range;
  message: Record<string, unknown>;
}

/**
 * The rules are called without secretlint's engine, which is asynchronous and keeps timing marks for every file.
 * The rule that lets a comment silence the others is left out: what is shown to strangers has no exceptions.
 */
const reports: Report[] = [];
const context = {
  report: (report: Report) => reports.push(report),
  createTranslator: () => (_: string, values: Report["message"]) => values,
};
const SCANNERS: { file: (source: { content: string; filePath: string; ext: string }) => void }[] = rules
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

function rangesIn(content: string, filePath: string): Range[] {
  // For a .p12 file, a rule would look on this machine's disk.
  for (const { file } of SCANNERS) file({ content, filePath, ext: filePath.endsWith(".json") ? ".json" : "" });
  const ranges = reports.splice(0).flatMap(({ range: [from, to], message = {} }): Range[] => {
    // The number of an AWS account is no secret. The range of its key stops short of the key's end.
    if (/account/i.test(String(message.ID))) return [];
    const key = String(message.KEY ?? "");
    return [[from, Math.max(to, content.indexOf(key, from) + key.length)]];
  });
  for (const pattern of [PRIVATE_KEY, TOKEN, IN_ADDRESS, ASSIGNED]) {
    for (const { 0: whole, 1: quoted, 2: value = quoted, index } of content.matchAll(pattern)) {
      if (value === undefined || looksReal(value)) ranges.push([index, index + whole.trimEnd().length]);
    }
  }
  return ranges.sort(([a], [b]) => a - b);
}

/** For a short text, such as a commit's subject. */
export function holdsSecret(text: string): boolean {
  return rangesIn(text, "").length > 0;
}

/** A file with more is a store of secrets, and may hold some that were not recognised. */
const MAX_MASKED = 20;

function secretsIn(path: string, text: string): Secret[] {
  const found: Required<Secret>[] = [];
  let [line, nextBreak] = [1, text.indexOf("\n")];
  const advanceTo = (offset: number): number => {
    for (; nextBreak !== -1 && nextBreak < offset; nextBreak = text.indexOf("\n", nextBreak + 1)) line++;
    return line;
  };
  for (const [from, to] of rangesIn(text, path)) {
    const [start, endLine, last] = [advanceTo(from), advanceTo(to - 1), found.at(-1)];
    if (last && start <= last.endLine) last.endLine = endLine;
    else found.push({ path, line: start, endLine });
  }
  if (found.length === 0) return [];
  const isMasked = (text: string, at: number): boolean =>
    !text.trim() || found.some(({ line, endLine }) => line <= at + 1 && at < endLine);
  if (found.length > MAX_MASKED || linesOf(text).every(isMasked)) return [{ path }];
  return found.map(({ line, endLine }) => (endLine > line ? { path, line, endLine } : { path, line }));
}

/** Only a project's own files count towards its size limit, so the others need a bound of their own. */
const MAX_VENDORED_BYTES = 20_000_000;

async function scan(snapshot: Snapshot): Promise<Scan> {
  const files = await listFiles(snapshot);
  const isSecretFile = (path: string): boolean =>
    SECRET_FILE.some((name) => name.test(path)) && !HARMLESS_FILE.test(path);
  const secrets: Secret[] = files.flatMap(({ path, size }) => (size > 0 && isSecretFile(path) ? [{ path }] : []));
  const readable = files.filter((file) => isReadable(file) && !isSecretFile(file.path));
  const own = readable.filter(({ path }) => !isThirdHand(path));
  const bytesOf = (some: typeof files): number => some.reduce((sum, { size }) => sum + size, 0);
  const vendoredScanned = bytesOf(readable) - bytesOf(own) <= MAX_VENDORED_BYTES;
  for await (const [{ path }, text] of readTexts(snapshot.gitDir, vendoredScanned ? readable : own)) {
    secrets.push(...secretsIn(path, text));
  }
  return { secrets, vendoredScanned };
}

const scans = new WeakMap<Snapshot, Promise<Scan>>();

/** The facts and the index both need it, and share one search if they are given the same object. */
export function findSecrets(snapshot: Snapshot): Promise<Scan> {
  const found = scans.get(snapshot) ?? scan(snapshot);
  scans.set(snapshot, found);
  return found;
}
