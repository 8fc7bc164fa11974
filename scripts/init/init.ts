import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Mistakes } from "../../agent/runtime/program.ts";
import { shellQuoted } from "../../infra/boxes/files.ts";
import { makePlan } from "../../infra/settings/plan.ts";
import { isHeard, Settings, UNHEARD } from "../../infra/settings/settings.ts";
import { checkPulumi, commandForNode } from "../checks/tools.ts";
import { backendUrl, isCloud } from "./backend.ts";
import { Conversation } from "./conversation.ts";
import { pathOf } from "./files.ts";
import { type Flags, type Given, readFlags } from "./given.ts";
import { askHowToHear, sendTest } from "./hearing.ts";
import { canDraft, ensureProfile, hasOwnProfile } from "./profile.ts";
import { checkFolder, isClone, scaffold } from "./project.ts";
import { QUESTIONS } from "./questions.ts";
import { ensureRootSecret } from "./root-secret.ts";
import { openStack, passphraseIsSet, readStackFile, type StackConfig, type StackFile } from "./stack.ts";
import { SCHEMAS } from "./values.ts";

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
  for (const { key, ask } of interactive ? QUESTIONS : []) {
    if (!(key in config.values)) await config.set(key, await ask(talk));
  }

  // The checks with which `pulumi up` starts.
  const plan = await makePlan(config.values, { name: given.stack, projectFolder: folder, exposed: [] }).catch(
    (error) => {
      if (!(error instanceof Mistakes)) throw error;
      throw new Mistakes(
        "Your answers are saved. Put these right with `pulumi config set`, or in the profile:",
        error.list,
      );
    },
  );
  const [{ settings }, { email }] = [plan, plan.profile.contact];
  if (["smtpServer", "notifyUrl"].some((key) => key in config.values && !(key in before)))
    await sendTest(config.values, email, talk);
  if (!isHeard(settings)) await (interactive ? askHowToHear(config, email, talk) : talk.warn(UNHEARD));
  if (!("narrowTailnetWildcard" in config.values))
    talk.warn(
      "`pulumi up` stops if a tailnet rule lets in every device, as a new tailnet's does. See --narrow-tailnet.",
    );
  talk.say(nextSteps(folder, needsExport && stack.secretsProvider === "passphrase"));
  talk.end(
    `No server exists until \`pulumi up\` has shown its plan and you agree. It then serves https://${settings.hostname}.`,
  );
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
  return [
    !backend && "--backend local, cloud or a URL: where Pulumi keeps its state.",
    lacksPassphrase && "--passphrase SOURCE: it encrypts the secrets.",
    !file.has("rootSecret") &&
      !given.rootSecretFile &&
      "--root-secret-file FILE: where your copy of the root secret goes.",
    !hasOwnProfile(profile) && !canDraft(given.draft) && "--github USER, --resume FILE, or --name with --headline.",
    ...QUESTIONS.map(({ key, flags }) => !file.has(key) && !(key in given.settings) && flags),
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

function nextSteps(folder: string, needsExport: boolean): string {
  const commands = [
    folder !== process.cwd() && `cd ${shellQuoted(folder)}`,
    commandForNode(),
    needsExport &&
      "read -rs PULUMI_CONFIG_PASSPHRASE && export PULUMI_CONFIG_PASSPHRASE  # type it once for this shell",
    `${isClone(folder) ? "scripts" : "node_modules/.bin"}/doorman doctor  # checks your accounts, and changes nothing`,
    "pulumi up",
  ];
  return ["The stack is ready. Next:", ...commands.filter(Boolean).map((command) => `  ${command}`)].join("\n");
}
