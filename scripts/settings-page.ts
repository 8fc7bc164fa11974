/** docs/settings.md is written from the schema. `npm run docs` writes it again. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SECRET_SETTINGS, Settings } from "../infra/settings.ts";

export const SETTINGS_PAGE = join(import.meta.dirname, "../docs/settings.md");

export function settingsPage(): string {
  const rows = Object.entries(Settings.shape).map(([name, schema]) => {
    const { success, data } = schema.safeParse(undefined);
    // As the owner would type it, not as it is parsed.
    const given = schema.def.type === "prefault" ? schema.def.defaultValue : data;
    const shown =
      given === undefined || given === "" ? "" : `\`${typeof given === "string" ? given : JSON.stringify(given)}\``;
    const notes = [success ? shown : "required", SECRET_SETTINGS.includes(name) && "secret"];
    return `| \`${name}\` | ${notes.filter(Boolean).join(", ")} | ${schema.description} |`;
  });
  return `# Settings

<!-- Written by \`npm run docs\` from infra/settings.ts. -->

Set each with \`pulumi config set NAME VALUE\`, and add \`--secret\` for a secret. Lists and maps are JSON. The same names
are the arguments of the \`Doorman\` component. \`pulumi up\` lists every mistake before it touches anything.

| Setting | Default | Meaning |
|---|---|---|
${rows.join("\n")}
`;
}

if (process.argv[1] === import.meta.filename) writeFileSync(SETTINGS_PAGE, settingsPage());
