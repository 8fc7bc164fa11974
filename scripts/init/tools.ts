/** What a plain `pulumi up` needs on the owner's PATH. */
import { dirname } from "node:path";
import { shellQuoted } from "../../infra/files.ts";
import { askVersion, isTooOld, TOOLS, versionIn } from "../doctor/tools.ts";

const INSTALL_PULUMI = "Get it from https://www.pulumi.com/docs/install/ (it needs no account), then run this again.";

export function checkPulumi(): void {
  const version = versionIn(askVersion("pulumi"));
  if (!version) throw new Error(`Pulumi is not installed, or not on PATH. ${INSTALL_PULUMI}`);
  if (isTooOld("pulumi", version))
    throw new Error(`Pulumi ${version} is too old: it takes ${TOOLS.pulumi.least} or later. ${INSTALL_PULUMI}`);
}

/** Gives Pulumi the Node that runs this command, if the owner's own will not do. */
export function commandForNode(): string | undefined {
  const version = versionIn(askVersion("node"));
  if (version && !isTooOld("node", version)) return undefined;
  return `export PATH=${shellQuoted(dirname(process.execPath))}:"$PATH"  # Pulumi needs Node ${TOOLS.node.least} or later`;
}
