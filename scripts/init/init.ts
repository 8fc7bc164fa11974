import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Mistakes } from "../../agent/runtime/program.ts";
import { shellQuoted } from "../../infra/boxes/files.ts";
import { makePlan } from "../../infra/settings/plan.ts";
import { isHeard, Settings, UNHEARD } from "../../infra/settings/settings.ts";
import { stackChecks } from "../checks/doctor.ts";
import { checkPulumi, checkTools, commandForNode } from "../checks/tools.ts";
import { report } from "../checks/verdict.ts";
import { pulumiInTerminal } from "../commands/stack.ts";
import { backendUrl, isCloud } from "./backend.ts";
import { Conversation } from "./conversation.ts";
import { pathOf } from "./files.ts";
import { type Flags, type Given, readFlags } from "./given.ts";
import { askHowToHear, sendTest } from "./hearing.ts";
import { askAboutTailnet, chooseServers } from "./layout.ts";
import { canDraft, ensureProfile, hasOwnProfile } from "./profile.ts";
import { checkFolder, isClone, scaffold } from "./project.ts";
import { ensureRootSecret } from "./root-secret.ts";
import { openStack, passphraseIsSet, readStackFile, type StackConfig, type StackFile } from "./stack.ts";
import { askForHostname, askForToken, TOKENS, type Token } from "./tokens.ts";
import { publicKey, SCHEMAS, usualSshKey } from "./values.ts";

/** Each step does only what has not been done, so a second run changes nothing and a stopped one goes on. */
export async function init(dir: string, flags: Flags): Promise<void> {
  const folder = pathOf(dir);
  const interactive = Boolean(process.stdin.isTTY && process.stdout.isTTY && !flags.nonInteractive);
  process.env.PULUMI_SKIP_UPDATE_CHECK = "true";

  // Look before touching anything.
  checkFolder(folder);
  const given = readFlags(flags, folder);
  const file = readStackFile(folder, given.stack);
  const profile = file.plain("profile") ?? given.settings.profile ?? "profile";
  const mistakes = [
    ...contradictions(given, file),
    ...(interactive ? [] : missing(given, file, resolve(folder, profile))),
  ];
  if (mistakes.length > 0)
    throw new Mistakes("Nothing was changed. `doorman init --help` explains these flags:", mistakes);
  checkPulumi();
  const needsExport = !passphraseIsSet();

  const talk = new Conversation(interactive);
  await scaffold(folder, talk);
  const stack = await openStack(folder, given, file, talk);
  const { config } = stack;
  refuseReplacements(given, config);
  const before = { ...config.values };
  await ensureRootSecret(folder, given, stack, talk);
  for (const [key, value] of Object.entries({ ...given.settings, profile })) {
    if (key in config.values) continue;
    await config.set(key, value);
    talk.say(`Saved ${key}.`);
  }
  await ensureProfile(
    resolve(folder, profile),
    given,
    Settings.shape.githubApiUrl.parse(config.values.githubApiUrl),
    talk,
  );
  if (interactive) {
    if (!("hostname" in config.values)) await askForHostname(config, talk);
    for (const key of ["cloudflareToken", "hetznerToken"] as const) await askForToken(key, config, talk);
  }
  if (!stack.wasDeployed) await chooseServers(config, talk);
  if (interactive) {
    await askAboutTailnet(config, talk);
    await askForToken("anthropicKey", config, talk);
  }
  const sshKey = !stack.wasDeployed && !("adminSshKeys" in config.values) && usualSshKey();
  if (sshKey) {
    await config.set("adminSshKeys", publicKey(sshKey));
    talk.say(`Your key ${sshKey} will open the servers too. adminSshKeys changes that.`);
  }

  // The checks with which `pulumi up` starts.
  const plan = await makePlan(config.values, config.stack).catch((error) => {
    if (!(error instanceof Mistakes)) throw error;
    throw new Mistakes(
      "Your answers are saved. Put these right with `pulumi config set`, or in the profile:",
      error.list,
    );
  });
  const [{ settings }, { email }] = [plan, plan.profile.contact];
  if (["smtpServer", "notifyUrl"].some((key) => key in config.values && !(key in before)))
    await sendTest(config.values, email, talk);
  if (!isHeard(settings)) await (interactive ? askHowToHear(config, email, talk) : talk.warn(UNHEARD));
  await goLive(config, given.stack, needsExport && stack.secretsProvider === "passphrase", talk);
}

/** `doctor`, and then `pulumi up` if the owner wishes. What `doctor` finds does not fail init, whose work is done. */
async function goLive(config: StackConfig, stack: string, needsExport: boolean, talk: Conversation): Promise<void> {
  const { projectFolder: cwd } = config.stack;
  const { hostname, profile } = config.settings();
  const doorman = `${isClone(cwd) ? "scripts" : "node_modules/.bin"}/doorman`;
  const preparations = [
    cwd !== process.cwd() && `cd ${shellQuoted(cwd)}`,
    commandForNode(),
    needsExport &&
      "printf 'Passphrase: '; read -rs PULUMI_CONFIG_PASSPHRASE; export PULUMI_CONFIG_PASSPHRASE  # once for this shell",
  ].filter(Boolean);
  const next = (heading: string, ...commands: string[]): void =>
    talk.say([heading, ...[...preparations, ...commands].map((command) => `  ${command}`)].join("\n"));

  // The `up` below, like one after those preparations, has this command's own Node.
  delete process.env.DOORMAN_CALLER_PATH;
  talk.say("Checking your tools and accounts, as `doorman doctor` does. This changes nothing.");
  await report({ tools: checkTools, ...stackChecks({ given: config.values, stack: config.stack }) }, {});
  const hasFailed = process.exitCode === 1;
  process.exitCode = 0;
  if (hasFailed) {
    next("Your answers are saved. Put right what failed, then:", `${doorman} doctor`, "pulumi up");
    return talk.end("Nothing has been bought or changed in your accounts.");
  }
  const question = `All in ${profile}/ will be public. Run \`pulumi up\` now? It shows its plan, and buys nothing without your yes.`;
  if (!talk.interactive || !(await talk.confirm(question))) {
    next("The stack is ready. Next:", "pulumi up");
    return talk.end(
      `Nothing is bought until \`pulumi up\` has shown its plan and you agree. It then serves https://${hostname}.`,
    );
  }
  if (await pulumiInTerminal({ cwd, stack }, "up")) {
    next("To check on it:", `${doorman} status`);
    return talk.end(`\`pulumi up\` has ended. The site's address is https://${hostname}.`);
  }
  next("`pulumi up` did not finish. Do what its messages above say, then:", "pulumi up");
  process.exitCode = 1;
}

function contradictions(given: Given, file: StackFile): string[] {
  const { backend, secretsProvider } = file;
  const movesState =
    backend &&
    given.backend &&
    ![backend, backend.startsWith("file://") && backendUrl(backend)].includes(given.backend);
  const source = process.env.PULUMI_BACKEND_URL ? "PULUMI_BACKEND_URL" : "Pulumi.yaml";
  return [
    movesState && `--backend: ${source} names another, and init moves no state. Leave the flag out, or change that.`,
    secretsProvider &&
      (given.secretsProvider ?? secretsProvider) !== secretsProvider &&
      "--secrets-provider: The stack has another. Change it with `pulumi stack change-secrets-provider`.",
  ].filter((mistake) => typeof mistake === "string");
}

/** All that a run without a terminal would have to ask. */
function missing(given: Given, file: StackFile, profile: string): string[] {
  const backend = file.backend ?? given.backend;
  const provider = file.secretsProvider ?? given.secretsProvider ?? (isCloud(backend ?? "") ? "cloud" : "passphrase");
  const lacksPassphrase = provider === "passphrase" && given.passphrase === undefined && !passphraseIsSet();
  const lacks = (key: string): boolean => !file.has(key) && !(key in given.settings);
  const isAlone = (file.plain("office") ?? given.settings.office) === "edge";
  const needed: Token[] = ["cloudflareToken", "hetznerToken", ...(isAlone ? [] : ["tailscaleToken" as const])];
  return [
    !backend && "--backend local, cloud or a URL: where Pulumi keeps its state.",
    lacksPassphrase && "--passphrase SOURCE: it encrypts the secrets.",
    !file.has("rootSecret") &&
      !given.rootSecretFile &&
      "--root-secret-file FILE: where your copy of the root secret goes.",
    !hasOwnProfile(profile) && !canDraft(given.draft) && "--github USER, --resume FILE, or --name with --headline.",
    lacks("hostname") && "--hostname NAME: the site's name, in a zone of yours on Cloudflare.",
    ...needed.map((key) => lacks(key) && [`${TOKENS[key].flag} SOURCE`, ...TOKENS[key].guide].join("\n      ")),
    lacks("adminSshKeys") && "--ssh-key FILE with your public key, or --no-ssh-key.",
  ]
    .filter((flag) => typeof flag === "string")
    .map((flag) => `Missing ${flag}`);
}

function refuseReplacements({ settings }: Given, { values }: StackConfig): void {
  const meaning = (key: string, from: Record<string, string>): unknown => SCHEMAS[key]?.safeParse(from[key]).data;
  const differing = Object.keys(settings).filter(
    (key) => key in values && !isDeepStrictEqual(meaning(key, values), meaning(key, settings)),
  );
  if (differing.length === 0) return;
  throw new Mistakes(
    "init replaces no setting. Leave these flags out, or remove the old value first:",
    differing.map((key) => `${key} is already set to something else: pulumi config rm ${key}`),
  );
}
