import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Repository } from "./profile.ts";

const OWNER_AND_NAME = /^@?([a-z\d][a-z\d-]*\/(?!\.+$)[\w.-]+)$/i;
const WITHOUT_SCHEME = /^(?:www\.)?(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)\//i;
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const SSH_ADDRESS = /^(?:git@([\w.-]+):|ssh:\/\/git@([\w.-]+)\/)/;

function nameOf(location: string): string {
  const name = basename(location.replace(/\/?\.git$/, "")).replace(/[^\w.-]+/g, "-");
  return name.replace(/^[.-]+/, "").slice(0, 60) || "repository";
}

export function remoteRepository(address: string): Repository {
  if (!URL.canParse(address)) throw new Error("is not a valid URL");
  const url = new URL(address.replace(/^https?:\/\/(www\.)?github\.com\//i, "https://github.com/"));
  if (url.username || url.password) throw new Error("holds a password or token; only public repositories can be used");
  // A forge on this machine has no certificate, and needs none.
  const isNear = url.protocol === "http:" && LOOPBACK.includes(url.hostname);
  if (url.protocol !== "https:" && !isNear) throw new Error("must start with https://");
  let path = url.pathname.replace(/\/+$/, "");
  if (url.hostname === "github.com") {
    // An address copied from the browser may go on to a branch or a file.
    const [, owner, name] = path.split("/");
    if (!name) throw new Error("names no repository; a GitHub user belongs under the profile's key github");
    path = `/${owner}/${name.replace(/\.git$/, "")}`;
  }
  const location = url.origin + path;
  return { name: nameOf(location), kind: "remote", location, public: true, webUrl: location.replace(/\.git$/, "") };
}

/** Equal for every spelling of one repository's address. */
export function identityOf(address: string): string {
  return address.toLowerCase().replace(/^\w+:\/\/(www\.)?|(\.git)?\/*$/g, "");
}

/** Understands `owner/name`, a URL, or a path from `base`. A folder that exists wins over GitHub. */
export function locateRepository(source: string, base: string): Repository {
  const text = source.startsWith("file://") ? fileURLToPath(source) : source.replace(SSH_ADDRESS, "https://$1$2/");
  if (text.includes("://")) return remoteRepository(text);
  const location = resolve(base, text.replace(/^~(?=\/|$)/, homedir()));
  if (existsSync(location)) return { name: nameOf(location), kind: "local", location, public: false };
  if (WITHOUT_SCHEME.test(text)) return remoteRepository(`https://${text}`);
  const github = OWNER_AND_NAME.exec(text.replace(/\/+$/, ""));
  if (github) return remoteRepository(`https://github.com/${github[1]}`);
  throw new Error(`is not owner/name or a URL, and there is no folder ${location}`);
}
