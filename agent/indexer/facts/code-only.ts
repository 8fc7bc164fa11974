/**
 * Takes comments and strings out of source text, since a declaration in them is only text. Lines keep their numbers,
 * and each string becomes `""`. A pattern here either gives up within a bounded distance or, where its closing mark is
 * missing, takes the rest of the line or file. So no text is scanned over and over.
 */

const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /#.*/;
const DOUBLE = /"(?:\\[\s\S]|[^"\\\n])*"?/;
const SINGLE = /'(?:\\[\s\S]|[^'\\\n])*'?/;
const LONG_DOUBLE = /"(?:\\[\s\S]|[^"\\])*"?/;
const LONG_SINGLE = /'(?:\\[\s\S]|[^'\\])*'?/;
const TRIPLE = /"""(?:\\[\s\S]|[^\\])*?(?:"""|\\?$)|'''(?:\\[\s\S]|[^\\])*?(?:'''|\\?$)/;
const RAW_TRIPLE = /(?<quotes>"{3,9})[\s\S]*?(?:\k<quotes>"*|$)/;
const CHARACTER = /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;
const BACKTICKS = /`[^`]*`?/;
/** A slash starts a regular expression only where a value cannot have just ended. */
const REGEX =
  /\/(?<=(?:[(,=:[!&|?;{~]|=>|\breturn|\bwhen|\bmatch)\s{0,40}\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]?|[^/\\\n[])+\/?/;
const INTERPOLATED = /"(?:\\[\s\S]|#\{[^{}\n]{0,200}\}|[^"\\])*"?/;
const BRACKETED = String.raw`(?:\((?:\\.|\([^()]{0,200}\)|[^)])*\)?|\{(?:\\.|\{[^{}]{0,200}\}|[^}])*\}?|\[(?:\\.|[^\]])*\]?|\|[^|]*\|?|/(?:\\.|[^/])*/?)`;

function breaksIn(text: string): string {
  return text.includes("\n") ? "\n".repeat(text.split("\n").length - 1) : "";
}

export type Strip = (text: string) => string;

function stripper(comments: RegExp[], strings: RegExp[]): Strip {
  const either = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");
  const inert = new RegExp(`(${either(comments)})|${either(strings)}`, "g");
  return (text) => text.replace(inert, (found, comment) => (comment ? " " : '""') + breaksIn(found));
}

const JS_TOKEN = [SLASHES, DOUBLE, SINGLE, REGEX, /[`{}]/].map(({ source }) => source).join("|");

/** Templates nest, so JavaScript needs a stack where the others make do with a pattern. */
export function javascript(text: string): string {
  const token = new RegExp(JS_TOKEN, "g");
  const templatePart = /(?:\\[\s\S]|\$(?!\{)|[^`\\$])*(`|\$\{)?/y;
  const open: ("block" | "template")[] = [];
  let code = "";
  let at = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === "{") open.push("block");
    if (found === "{" || (found === "}" && open.pop() !== "template")) continue;
    code += text.slice(at, match.index);
    if (found === "`" || found === "}") {
      templatePart.lastIndex = token.lastIndex;
      const [part = "", end] = templatePart.exec(text) ?? [];
      if (end === "${") open.push("template");
      code += (found === "`" ? '""' : "") + breaksIn(part);
      token.lastIndex += part.length;
    } else code += (/^\/[/*]/.test(found) ? " " : '""') + breaksIn(found);
    at = token.lastIndex;
  }
  return code + text.slice(at);
}

/** Block comments of Rust, Kotlin and Swift nest. One level of it is followed. */
const NESTED_SLASHES = /\/\/.*|\/\*(?:\/\*[\s\S]*?(?:\*\/|$)|[\s\S])*?(?:\*\/|$)/;

export const python = stripper([HASH], [TRIPLE, DOUBLE, SINGLE]);
export const go = stripper([SLASHES], [DOUBLE, CHARACTER, BACKTICKS]);
export const rust = stripper(
  [NESTED_SLASHES],
  [/\b[bc]?r(?<hashes>#{0,9})"[\s\S]*?(?:"\k<hashes>|$)/, CHARACTER, LONG_DOUBLE],
);
export const java = stripper([SLASHES], [TRIPLE, DOUBLE, CHARACTER]);
export const kotlin = stripper([NESTED_SLASHES], [RAW_TRIPLE, DOUBLE, CHARACTER, /`[^`\n]*`?/]);
export const csharp = stripper([SLASHES], [/@\$?"(?:""|[^"])*"?/, RAW_TRIPLE, DOUBLE, CHARACTER]);
export const swift = stripper([NESTED_SLASHES], [/(?<hashes>#{1,9})"[\s\S]*?(?:"\k<hashes>|$)/, TRIPLE, DOUBLE]);
export const zig = stripper([/\/\/.*/], [/\\\\.*/, DOUBLE, CHARACTER]);
export const c = stripper(
  [SLASHES, /#[ \t]{0,9}define\b(?:\\\r?\n|.)*/, /#if 0\b[\s\S]*?(?:#endif|#else|$)/],
  [/R"(?<tag>[^\s()]{0,16})\([\s\S]*?(?:\)\k<tag>"|$)/, DOUBLE, CHARACTER],
);
export const ruby = stripper(
  [HASH, /\n=begin\b[\s\S]*?(?:\n=end|$)/, /\n__END__\b[\s\S]*/],
  [
    /<<(?:[~-]["']?|["']?(?=[A-Z]))(?<tag>\w{1,40})\b[\s\S]*?(?:\n[ \t]*\k<tag>\b|$)/,
    new RegExp(`%[qQwWirx]${BRACKETED}|%(?=[({[])${BRACKETED}`),
    /\$["']|(?<!\w)\?["']/,
    INTERPOLATED,
    LONG_SINGLE,
    REGEX,
  ],
);
export const elixir = stripper(
  [HASH],
  [/(?<!\w)\?\\?["'#]/, TRIPLE, new RegExp(`~[a-zA-Z]${BRACKETED}`), INTERPOLATED, SINGLE],
);
export const dart = stripper([NESTED_SLASHES], [/\br'(?!'')[^'\n]*'?|\br"(?!"")[^"\n]*"?/, TRIPLE, DOUBLE, SINGLE]);
export const r = stripper(
  [HASH],
  [
    /\b[rR](?<quote>["'])(?<dashes>-{0,9})[([{][\s\S]*?(?:[)\]}]\k<dashes>\k<quote>|$)/,
    LONG_DOUBLE,
    LONG_SINGLE,
    /`[^`\n]*`?/,
  ],
);
export const haskell = stripper(
  [/--+(?![!#$%&*+./<=>?@^|~-]).*/, /\{-(?:\{-[\s\S]*?(?:-\}|$)|[\s\S])*?(?:-\}|$)/],
  [/\[[a-z][\w.]{0,30}\|(?![^\n|]{0,80}<-)[\s\S]*?(?:\|\]|$)/, DOUBLE, /(?<![\w'])'(?:\\.[^'\n]{0,8}|[^'\\\n])'/],
);
const HERE_DOCUMENT = /(?<!<)<<[~-]? ?["'\\]?(?<tag>[A-Za-z]\w{0,40})\b[\s\S]*?(?:\n[ \t]*\k<tag>\b|$)/;
export const hcl = stripper([SLASHES, HASH], [HERE_DOCUMENT, DOUBLE]);
/** A shell's quotes nest in too many ways to follow, so a string ends with its line at the latest. */
export const shell = stripper([/(?<![^\s;])#(?! ?@test\b).*/], [HERE_DOCUMENT, DOUBLE, /'[^'\n]*'?/]);
export const php = stripper(
  [SLASHES, /#(?!\[).*/],
  [/<<< ?["']?(?<tag>\w{1,40})\b[\s\S]*?(?:\n[ \t]*\k<tag>\b|$)/, LONG_DOUBLE, LONG_SINGLE],
);
