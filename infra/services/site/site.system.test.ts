import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, symlinkSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { chatIsReady } from "../../../rehearsal/support/browser.ts";
import { runFrontDoor } from "../../../rehearsal/support/front-door.ts";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { listen } from "../../../scripts/processes.ts";
import { under } from "../../boxes/files.ts";
import { SiteSettings } from "../../settings/settings.ts";
import { getGamja } from "./gamja.ts";
import { readOwnSite } from "./own-site.ts";

const served = new Map();
const requests = [];
const upstream = createServer(({ url }, response) => {
  requests.push(url);
  response.writeHead(served.has(url) ? 200 : 404).end(served.get(url));
});
const host = `http://127.0.0.1:${await listen(upstream, 0)}`;
after(() => upstream.close().closeAllConnections());

function publish(path, top, files) {
  served.set(path, execFileSync("tar", ["-czf", "-", top], { cwd: scratch(under(top, files)) }));
  return createHash("sha512").update(served.get(path)).digest();
}

/** A client of our own making, laid out as gamja is. Its scripts would leave a mark, and its dev tool does not exist. */
const mark = join(scratch(), "ran");
const scripts = { postinstall: `touch ${mark}` };
const word = publish("/word.tgz", "package", {
  "package.json": JSON.stringify({ name: "word", version: "1.0.0", scripts }),
  "word.mjs": 'export default "joins";',
});
const manifest = { name: "client", dependencies: { word: "^1.0.0" }, devDependencies: { tool: "^1.0.0" } };
const packages = {
  "": manifest,
  "node_modules/word": {
    version: "1.0.0",
    resolved: `${host}/word.tgz`,
    integrity: `sha512-${word.toString("base64")}`,
    hasInstallScript: true,
  },
  "node_modules/tool": { version: "1.0.0", resolved: `${host}/tool.tgz`, dev: true },
};
const CLIENT = {
  LICENSE: "The terms",
  "index.html": '<script type="module" src="./main.js"></script>',
  "main.js": `import word from "./node_modules/word/word.mjs";
    const { server } = await (await fetch("./config.json")).json();
    document.body.textContent = [server.nick, word, server.autojoin, server.url, server.ping, server.autoconnect].join(" ");`,
  "package.json": JSON.stringify({ ...manifest, scripts }),
  "package-lock.json": JSON.stringify({ name: "client", lockfileVersion: 3, packages }),
};
const release = {
  gamjaSource: `${host}/v1.tar.gz`,
  gamjaSha512: publish("/v1.tar.gz", "gamja", CLIENT).toString("hex"),
};
Object.assign(process.env, { npm_config_registry: host, npm_config_cache: scratch(), npm_config_fetch_retries: "0" });

async function install(settings, cache = scratch()) {
  const warnings = [];
  const gamja = await getGamja(SiteSettings.parse(settings), ".", cache, (warning) => warnings.push(warning));
  return { gamja, warnings, cache };
}

test("gamja is installed with its locked dependency and no script, and runs at /chat/ under our headers", async () => {
  const { gamja, warnings, cache } = await install(release);
  assert.deepEqual([warnings, existsSync(mark), requests], [[], false, ["/v1.tar.gz", "/word.tgz"]]);
  assert.deepEqual((await install(release, cache)).gamja, gamja);
  assert.equal(requests.length, 2);

  const door = await runFrontDoor();
  await door.publish({}, { gamja });
  const page = await door.open();
  assert.equal(await page.getByRole("link", { name: "source" }).getAttribute("href"), release.gamjaSource);
  await page.getByRole("link", { name: "licence" }).click();
  await page.getByText("The terms").waitFor();
  await page.goto(`${door.site}/chat`);
  await page.getByText("guest-* joins #lobby /doorman-irc 30 true").waitFor();

  await door.publish({}, { gamja: (await install({ ...release, gamja: "false" })).gamja });
  await page.reload();
  await chatIsReady(page);
});

test("the digest of the files fits an archive that was made anew, and no other files", async () => {
  const { warnings } = await install({ ...release, gamjaSha512: "0".repeat(128) });
  const [gamjaSha512] = /\w{128}/.exec(warnings[0]);
  const anew = publish("/anew.tar.gz", "gamja-v1", Object.fromEntries(Object.entries(CLIENT).reverse()));
  assert.notEqual(anew.toString("hex"), release.gamjaSha512);
  const { gamja } = await install({ gamjaSource: `${host}/anew.tar.gz`, gamjaSha512 });
  assert.equal(String(gamja.files["main.js"]), CLIENT["main.js"]);
  for (const change of [{ "main.js": "" }, { ".npmrc": "" }]) {
    publish("/other.tar.gz", "gamja", { ...CLIENT, ...change });
    assert.equal((await install({ gamjaSource: `${host}/other.tar.gz`, gamjaSha512 })).gamja, undefined);
  }
});

test("a local folder is accepted, and left as it was", async () => {
  const folder = scratch({ ...CLIENT, ".git/config": "private" });
  const { gamja } = await install({ gamjaSource: folder });
  assert.ok("node_modules/word/word.mjs" in gamja.files && !(".git/config" in gamja.files));
  assert.equal(existsSync(join(folder, "node_modules")), false);
});

test("a failed download, a wrong digest or a broken release installs nothing, and warns", async () => {
  const tampered = CLIENT["package-lock.json"].replace(word.toString("base64"), Buffer.alloc(64).toString("base64"));
  for (const [settings, cause] of [
    [{ ...release, gamjaSource: `${host}/gone.tar.gz` }, /answered 404/],
    [{ ...release, gamjaSha512: "0".repeat(128) }, /its files' SHA-512 is \w{128}, which is not gamjaSha512/],
    [{ gamjaSource: scratch({ "index.html": "" }) }, /no LICENSE and no package-lock.json/],
    [{ gamjaSource: scratch({ ...CLIENT, "package-lock.json": tampered }) }, /EINTEGRITY/],
  ]) {
    const { gamja, warnings, cache } = await install(settings);
    assert.deepEqual([gamja, readdirSync(cache), warnings.length], [undefined, [], 1]);
    assert.match(warnings[0], /^Going without gamja, so \/chat\/ is our own chat/);
    assert.match(warnings[0], cause);
  }
});

test("an own site that cannot be served is refused with the cause", () => {
  const [linked, large] = [scratch({ "index.html": "" }), scratch({ "index.html": "" })];
  symlinkSync(join(scratch({ key: "" }), "key"), join(linked, "key"));
  truncateSync(join(large, "index.html"), 101e6);
  for (const [folder, cause] of [
    [scratch(), /no index.html/],
    [scratch({ "index.html": "", "chat/index.html": "" }), /the chat needs \/chat/],
    [linked, /key is a link that leads out/],
    [large, /more than 100 MB/],
  ]) {
    const mistakes = [];
    assert.equal(readOwnSite(folder, ".", mistakes), undefined);
    assert.match(mistakes.join(), cause);
  }
});

test("origins are taken as people write them, and no setting can add to nginx's configuration", () => {
  for (const embedOrigins of [
    "Ada.example, https://b.example:8443/cv/",
    '["https://ada.example/", "b.example:8443"]',
  ]) {
    assert.deepEqual(SiteSettings.parse({ embedOrigins }).embedOrigins, [
      "https://ada.example",
      "https://b.example:8443",
    ]);
  }
  for (const embedOrigins of ["*", "https://*.example", 'https://a.example";', "ftp://a.example"]) {
    assert.match(SiteSettings.safeParse({ embedOrigins }).error.message, /must be an origin/);
  }
  for (const sitePolicy of ['a"; root /; #', "$host"]) assert.ok(SiteSettings.safeParse({ sitePolicy }).error);
});
