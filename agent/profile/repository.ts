import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Repository } from "./profile.ts";

const OWNER_AND_NAME = /^(?:(?:www\.)?github\.com\/)?([a-z\d][a-z\d-]*\/(?!\.+$)[\w.-]+)$/i;
const SSH_ADDRESS = /^(?:git@([\w.-]+):|ssh:\/\/git@([\w.-]+)\/)/;

function nameOf(location: string): string {
  const name = basename(location.replace(/\/?\.git$/, "")).replace(/[^\w.-]+/g, "-");
  return name.replace(/^[.-]+/, "").slice(0, 60) || "repository";
}

function remote(address: string): Repository {
  const url = new URL(address);
  if (url.username || url.password) throw new Error("holds a password or token; only public repositories can be used");
  if (url.protocol !== "https:") throw new Error("must start with https://");
  // A GitHub address copied from the browser may go on to a branch or a file.
  const path = url.hostname === "github.com" ? url.pathname.split("/").slice(0, 3).join("/") : url.pathname;
  const location = url.origin + path.replace(/\/+$/, "");
  const webUrl = location.replace(/\.git$/, "");
  return { name: nameOf(location), kind: "remote", location, public: true, webUrl };
}

/** Understands `owner/name`, a URL, or a path from `base`. A folder that exists wins over GitHub. */
export function locateRepository(source: string, base: string): Repository {
  const text = source.startsWith("file://") ? fileURLToPath(source) : source.replace(SSH_ADDRESS, "https://$1$2/");
  if (text.includes("://")) return remote(text);
  const location = resolve(base, text.replace(/^~(?=\/|$)/, homedir()));
  if (existsSync(location)) return { name: nameOf(location), kind: "local", location, public: false };
  const github = OWNER_AND_NAME.exec(text.replace(/\/+$/, ""));
  if (github) return remote(`https://github.com/${github[1]}`);
  throw new Error(`is not owner/name or a URL, and there is no folder ${location}`);
}
