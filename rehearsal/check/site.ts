import { join } from "node:path";
import { writeFiles } from "../../infra/files.ts";
import type { Lab } from "../lab.ts";
import { must } from "../run.ts";

/** The home page, through Cloudflare. */
export function homePage({ folder, internet, site }: Lab): Promise<string> {
  writeFiles(folder, { "web-root.pem": internet.roots.web });
  return must("curl", ["-qfsS", "--noproxy", "*", "--max-time", "120", "--cacert", join(folder, "web-root.pem"), site]);
}
