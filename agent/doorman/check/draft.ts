/** A model's reply as the lines that a visitor would see. Those lines are what is checked. */
import { CODE_LINE_TAG, FINDINGS, type Finding, ROW_JOINT, ROW_TAG } from "../../protocol/chat.ts";
import { indentOf, plain, printable } from "../../runtime/text.ts";
import type { Said } from "../turn.ts";

export interface Row {
  requirement: string;
  found: Finding;
  note: string;
}

const FENCE = /^\s*(```|~~~)/;

export function linesOfProse(markdown: string): Said[] {
  let inCode = false;
  return markdown.split("\n").flatMap((line): Said[] => {
    if (FENCE.test(line)) inCode = !inCode;
    const text = FENCE.test(line) ? "" : inCode ? printable(line) : plain(printable(line));
    if (!text) return [];
    return [
      inCode ? { text: indentOf(line.replaceAll("\t", "    ")) + text, tags: { [CODE_LINE_TAG]: "1" } } : { text },
    ];
  });
}

export function lineOfRow({ requirement, found, note }: Row): Said {
  const cell = (text: string): string => plain(printable(text)).replaceAll("|", "/");
  return { text: [cell(requirement), FINDINGS[found], cell(note) || "-"].join(ROW_JOINT), tags: { [ROW_TAG]: found } };
}

/** Empty unless every row is well formed. */
export function linesOfFit(input: unknown): Said[] {
  const { rows } = input as { rows?: Partial<Row>[] };
  const isRow = (row: Partial<Row> | null): row is Row =>
    typeof row?.requirement === "string" && typeof row.note === "string" && Object.hasOwn(FINDINGS, `${row.found}`);
  return Array.isArray(rows) && rows.every(isRow) ? rows.map(lineOfRow) : [];
}
