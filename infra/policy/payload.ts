/** Opens the two things that carry files to a box: a server's user data, and a step's standard input. */
import { parseTar } from "nanotar";
import { parseDocument } from "yaml";
import { z } from "zod";
import { knownOnlyAtUp, type Resource, SERVER, Unreadable } from "./rule.ts";

/** Contents by path. */
export type Payload = Record<string, string>;

const commands = z.array(z.union([z.string(), z.array(z.coerce.string()).transform((words) => words.join(" "))]));
const PlainFile = z.looseObject({
  path: z.string(),
  content: z.string(),
  encoding: z.literal("text/plain").optional(),
});
const CloudConfig = z.looseObject({
  ssh_keys: z.record(z.string(), z.string()).default({}),
  write_files: z.array(PlainFile).default([]),
  bootcmd: commands.default([]),
  runcmd: commands.default([]),
});

export function cloudConfig(userData: string): z.infer<typeof CloudConfig> {
  const document = parseDocument(userData);
  const config = userData.startsWith("#cloud-config") && document.errors.length === 0 && document.toJS();
  const { data } = CloudConfig.safeParse(config);
  if (!data) throw new Unreadable("the user data is not a #cloud-config whose files are plain text");
  return data;
}

function firstBoot(userData: string): Payload {
  const { write_files, bootcmd, runcmd } = cloudConfig(userData);
  const files: Payload = { "first-boot.sh": [...bootcmd, ...runcmd].join("\n") };
  // A path can be written twice, the second time to append.
  for (const { path, content } of write_files) files[path] = `${files[path] ?? ""}${content}\n`;
  return files;
}

function unpack(stdin: string): Payload {
  const archive = Buffer.from(stdin, "base64");
  if (archive.toString("latin1", 257, 262) !== "ustar") return { "stdin.sh": stdin };
  return Object.fromEntries(parseTar(new Uint8Array(archive)).map(({ name, text }) => [name, text]));
}

export function payloadOf(resource: Resource): Payload {
  const { type, props } = resource;
  if (type === SERVER) return props.userData ? firstBoot(props.userData) : {};
  const command = [props.create, props.update, props.delete].join("\n");
  return { "command.sh": command, ...(knownOnlyAtUp(resource).includes("stdin") ? {} : unpack(props.stdin ?? "")) };
}

/** The lines that count in the shell scripts and the files whose path matches. The site's pages may say anything. */
export function linesOf(payload: Payload, paths: RegExp): { path: string; line: string }[] {
  return Object.entries(payload)
    .filter(([path, content]) => paths.test(path) || path.endsWith(".sh") || /^#!.*sh\b/.test(content))
    .flatMap(([path, content]) =>
      content
        .replaceAll("\\\n", " ")
        .split("\n")
        .map((line) => ({ path, line: line.replace(/(^|\s)#.*/, "").trim() })),
    );
}
