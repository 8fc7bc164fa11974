/** A Jupyter notebook is read as its cells. Its outputs are mostly pictures, and may hold anything that was printed. */

export function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

const OUTPUT_KEY = /"(outputs|attachments|widgets)"\s*:\s*$/;
const [QUOTE, BACKSLASH, ZERO, ...BRACKETS] = Buffer.from('"\\0[{]}');
const [OPEN_LIST, OPEN_OBJECT, CLOSE_LIST, CLOSE_OBJECT] = BRACKETS;

/** Takes a notebook's JSON piece by piece and gives it back with 0 for its outputs, which so never are in memory. */
export function withoutOutputs(): (piece: Buffer) => Buffer {
  let [inString, escaped, skippedDepth] = [false, false, 0];
  let before = "";
  return (piece) => {
    const kept = Buffer.allocUnsafe(piece.length);
    let end = 0;
    const tail = (): string => (before + kept.toString("latin1", Math.max(0, end - 40), end)).slice(-40);
    for (let at = 0; at < piece.length; at++) {
      const byte = piece[at] as number;
      const skipping = skippedDepth > 0;
      if (escaped) escaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) escaped = byte === BACKSLASH;
      else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && (skipping || OUTPUT_KEY.test(tail()))) skippedDepth++;
      else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && skipping) skippedDepth--;
      if (!skipping) kept[end++] = skippedDepth > 0 ? (ZERO as number) : byte;
    }
    before = tail();
    return Buffer.from(kept.subarray(0, end));
  };
}

/** The cells with an empty line between them, and the size of those that are code. Undefined for a damaged notebook. */
export function readCells(json: string): { text: string; codeBytes: number } | undefined {
  try {
    // Before version 4 of the format, cells lay in worksheets, and code was called input.
    const { worksheets, cells = worksheets[0].cells } = JSON.parse(json);
    const texts: string[] = [];
    let codeBytes = 0;
    for (const { cell_type, source, input } of cells) {
      const text = [source ?? input ?? ""].flat().join("").trimEnd();
      if (text) texts.push(text);
      if (cell_type === "code") codeBytes += Buffer.byteLength(text);
    }
    return { text: texts.join("\n\n"), codeBytes };
  } catch {
    return undefined;
  }
}
