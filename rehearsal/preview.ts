/** `node preview.ts BASE` brings that commit up on the stand-ins, and previews this checkout against it. */

import { join } from "node:path";
import { explain } from "../agent/runtime/program.ts";
import { ROOT } from "../infra/package/root.ts";
import { log, publish, withPack } from "../scripts/preview/pulumi.ts";
import { type Run, type StandInPreview, standInSummary } from "../scripts/preview/summary.ts";
import { run } from "../scripts/processes.ts";
import { checkOut, newerSettings } from "./support/checkout.ts";
import { RecordingBoxes } from "./support/recording-boxes.ts";
import { scratch } from "./support/scratch.ts";
import { Stack } from "./support/stack.ts";
import { startStandIns } from "./support/stand-ins.ts";

/** The commit that the work in this checkout started from. */
async function startingPoint(base: string): Promise<string> {
  const { status, stdout } = await run("git", ["merge-base", "--end-of-options", base, "HEAD"], { cwd: ROOT });
  if (status === 0) return stdout.trim();
  throw new Error(
    `${base} is no branch or commit that shares history with HEAD here. Fetch it, or name another with --base.`,
  );
}

type Settings = Record<string, string>;

/** Runs this checkout's program on empty stand-ins, after `prepare` has had its turn with them. */
async function onStandIns(
  operation: "up" | "preview",
  prepare?: (stack: Stack, settings: Settings) => Promise<void>,
): Promise<Run> {
  const folder = scratch();
  const boxes = new RecordingBoxes(folder);
  const standIns = await startStandIns(folder, boxes, boxes.shell);
  boxes.tailscale = standIns.tailscale;
  try {
    const settings = { ...standIns.settings, profile: join(ROOT, "profile") };
    const stack = await Stack.create(join(folder, "project"), standIns.providers, settings);
    await prepare?.(stack, settings);
    const env = { ...stack.variables, HOME: stack.folder, USER: "rehearsal" };
    return await withPack(operation, "rehearsal", stack.folder, env);
  } finally {
    standIns.close();
  }
}

/** Deploys the base's own program and profile, and leaves the stack ready for this checkout's. */
async function bringUp(commit: string, stack: Stack, settings: Settings): Promise<void> {
  const base = await checkOut(commit);
  const newer = newerSettings(base, settings);
  try {
    if (newer.length > 0) await stack.pulumi("config", "rm-all", ...newer);
    await stack.set({ profile: join(base, "profile") });
    stack.useCheckout(base);
    stack.onOutput = log;
    const { ok, output } = await stack.up();
    if (!ok) throw new Error(output);
  } finally {
    stack.useCheckout(ROOT);
    await stack.set(settings);
  }
}

async function previewOnStandIns(base: string): Promise<StandInPreview> {
  const commit = await startingPoint(base);
  let baseFailure: string | undefined;
  log(`Bringing ${commit} up on the stand-ins, then previewing this checkout.\n`);
  const plan = await onStandIns("preview", (stack, settings) =>
    // The change may be the very one that mends the base.
    bringUp(commit, stack, settings).catch((error) => {
      baseFailure = explain(error);
    }),
  );
  // In that preview the pack saw the base's user data, which the program tells the engine to keep, and nothing
  // of a step that waits for another. Only a first `up` shows it everything.
  log("Bringing this checkout up from nothing.\n");
  return { commit, baseFailure, plan, fromNothing: await onStandIns("up") };
}

await publish(async () => {
  const runs = await previewOnStandIns(process.argv[2] ?? "main");
  return { ok: runs.plan.ok && runs.fromNothing.ok, summary: standInSummary(runs) };
});
