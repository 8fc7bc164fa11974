/** The owner's files as values that still know their lines. */
import { readFileSync } from "node:fs";
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { isMap, isNode, isScalar, parseDocument, visit, type YAMLError } from "yaml";
import { explain, Mistakes } from "../runtime/program.ts";

export interface SourceFile {
  value: unknown;
  /** `file:line` of a key, or else of the nearest thing that would hold it. */
  placeOf(keys: PropertyKey[]): string;
}

export function refusal(mistakes: string[]): Mistakes {
  return new Mistakes("The profile has mistakes:", mistakes);
}

export function readText(path: string): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    if (text.includes("\0")) throw new Error("It holds NUL characters, as UTF-16 does.");
    return text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ").normalize();
  } catch (error) {
    throw new Mistakes("The profile cannot be read:", [`${path} must be a UTF-8 text file. ${explain(error)}`]);
  }
}

function placer(path: string, text: string): (offset: number) => string {
  return (offset) => `${path}:${text.slice(0, offset).split("\n").length}`;
}

/** Either parser's own words would not say what is wrong. */
function readData(path: string): string {
  const text = readText(path);
  const fence = text.search(/^```/m);
  if (fence >= 0)
    throw refusal([`${placer(path, text)(fence)}: This is a Markdown code fence. Remove the \`\`\` lines.`]);
  return text;
}

function nearest(keys: PropertyKey[], offsetOf: (keys: PropertyKey[]) => number | undefined): number {
  return keys.length === 0 ? 0 : (offsetOf(keys) ?? nearest(keys.slice(0, -1), offsetOf));
}

function causeOf({ code, message }: YAMLError): string {
  if (code === "MULTIPLE_DOCS") return "A second YAML document starts here. Remove the --- line.";
  if (code !== "BLOCK_AS_IMPLICIT_KEY") return message;
  return "A value that holds a colon needs quotes, and keys of one level need the same indentation.";
}

export function readYaml(path: string): SourceFile {
  const text = readData(path);
  const at = placer(path, text);
  // With the failsafe schema every value is text, so a phone number keeps its plus sign and its zeros.
  const document = parseDocument(text, { schema: "failsafe", prettyErrors: false });
  // YAML reserves a leading @ and has no use for it, so `github: @ada` can mean only one thing.
  const errors = document.errors.filter(({ code, pos }) => !(code === "BAD_SCALAR_START" && text[pos[0]] === "@"));
  // The parser's own words for a tab do not mention it.
  const tab = text.search(/^ *\t/m);
  if (errors.length > 0 && tab >= 0)
    throw refusal([`${at(tab)}: This line is indented with a tab. YAML needs spaces.`]);

  const mistakes = errors.map((error) => `${at(error.pos[0])}: ${causeOf(error)}`);
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document))
        mistakes.push(`${at(alias.range?.[0] ?? 0)}: A value that starts with * needs quotes.`);
    },
    Pair(_, { key, value }) {
      if (!isScalar(value) || value.type !== "PLAIN") return;
      if (/^(null|~)$/i.test(String(value.value))) value.value = "";
      // "The #1 tool" would lose its end without a word.
      if (
        /^(headline|summary|description|title|question|answer)$/.test(String(key)) &&
        /^ +#\S/.test(text.slice(value.range?.[1]))
      )
        mistakes.push(`${at(value.range?.[0] ?? 0)}: YAML drops what follows a #. Put the ${key} in quotes.`);
    },
  });
  if (mistakes.length > 0) throw refusal([...new Set(mistakes)]);

  const offsetOf = (keys: PropertyKey[]): number | undefined => {
    const parent = document.getIn(keys.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => String(key) === keys.at(-1))?.key
      : document.getIn(keys, true);
    return isNode(node) ? node.range?.[0] : undefined;
  };
  return { value: document.toJS(), placeOf: (keys) => at(nearest(keys, offsetOf)) };
}

export function readJson(path: string): SourceFile {
  const text = readData(path);
  const at = placer(path, text);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  // Later errors mostly follow from the first.
  const [first] = errors;
  if (first || !tree) {
    const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&") : "value expected";
    throw refusal([`${at(first?.offset ?? 0)}: This is not valid JSON: ${cause.toLowerCase()}.`]);
  }
  const offsetOf = (keys: PropertyKey[]): number | undefined => findNodeAtLocation(tree, keys as string[])?.offset;
  return { value: getNodeValue(tree), placeOf: (keys) => at(nearest(keys, offsetOf)) };
}
