/** The shipped files that init may replace, for as long as nobody has edited them. */
import { existsSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { digest } from "../../infra/files.ts";
import { textIn } from "./values.ts";

/** Digests, because a clone holds no second copy to compare with, and its last commit may be the owner's. */
export const EXAMPLES: Record<string, string> = {
  "Pulumi.prod.yaml": "8f9d5d278f7c5930",
  "profile.yaml": "6e350a456ba27173",
  "about.md": "a78490a18d6c52e7",
};

export function isUntouchedExample(file: string): boolean {
  return basename(file) in EXAMPLES && existsSync(file) && digest(textIn(file)) === EXAMPLES[basename(file)];
}

export function removeIfUntouched(file: string): void {
  if (isUntouchedExample(file)) rmSync(file);
}
