import type { Files } from "../files.ts";
import type { Site } from "./assemble.ts";

/**
 * The site as steps/site.sh unpacks it: each content once, by number, and a list of where each belongs.
 * So an owner's site travels once for its two forms, and no path meets the 100 bytes that our tar allows a name.
 */
export function packSite({ live, retired }: Site): Files {
  const numbers = new Map<Files[string], number>();
  let places = "";
  for (const [form, files] of Object.entries({ live, retired })) {
    for (const [path, content] of Object.entries(files)) {
      if (!numbers.has(content)) numbers.set(content, numbers.size);
      places += `${numbers.get(content)}\0${form}/${path}\0`;
    }
  }
  return { places, ...Object.fromEntries([...numbers].map(([content, number]) => [`contents/${number}`, content])) };
}
