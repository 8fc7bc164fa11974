import { join } from "node:path";
import { after } from "node:test";
import { replaceSsh } from "./recorded-ssh.ts";
import { RecordingBoxes } from "./recording-boxes.ts";
import { scratch } from "./scratch.ts";
import { Stack } from "./stack.ts";
import { type StandIns, startStandIns } from "./stand-ins.ts";

/** A stack on the real engine, with stand-in clouds and boxes that only record, until the test or the file ends. */
export async function recordedStack(
  settings: Record<string, string> = {},
): Promise<StandIns & { stack: Stack; boxes: RecordingBoxes }> {
  const folder = scratch();
  const boxes = new RecordingBoxes(folder);
  const standIns = await startStandIns(folder, boxes, boxes.shell);
  after(() => standIns.close());
  boxes.tailscale = standIns.tailscale;
  const stack = await Stack.create(join(folder, "project"), standIns.providers, { ...standIns.settings, ...settings });
  const ssh = await replaceSsh(stack, boxes);
  after(() => ssh.close());
  return { ...standIns, stack, boxes };
}
