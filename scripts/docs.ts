/** `npm run docs` writes docs/settings.md and profile/profile.schema.json from their schemas. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { SECTIONS } from "../agent/profile/profile.ts";
import { profileFile } from "../agent/profile/schema.ts";
import { SECRET_SETTINGS, Settings } from "../infra/settings/settings.ts";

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

<!-- Written by \`npm run docs\` from infra/settings/settings.ts. -->

Set each with \`pulumi config set NAME VALUE\`, and add \`--secret\` for a secret. Lists and maps are JSON. The same names
are the arguments of the \`Doorman\` component. \`pulumi up\` lists every mistake before it touches anything.

| Setting | Default | Meaning |
|---|---|---|
${rows.join("\n")}
`;
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const EDITOR_SCHEMA = join(import.meta.dirname, "../profile/profile.schema.json");

/** We read every scalar as text. An editor reads `true`, a phone number or a blank as YAML's own types. */
const SCALAR: JsonSchema = { type: ["string", "number", "boolean", "null"] };

/** zod describes a value after its short forms have been written out. This puts them back. */
function withShortForms({ description, ...schema }: JsonSchema): JsonSchema {
  const widened = (): JsonSchema => {
    if (schema.type === "array") {
      const item = withShortForms(schema.items as JsonSchema);
      return { anyOf: [{ type: "array", items: item }, item] };
    }
    if (schema.type !== "object") return SCALAR;
    const entries = Object.entries(schema.properties as Record<string, JsonSchema>);
    const required = schema.required?.filter((key) =>
      entries.some(([name, { type }]) => name === key && type === "string"),
    );
    const properties = Object.fromEntries(entries.map(([key, value]) => [key, withShortForms(value)]));
    // A repository may be its source alone, an entry its title, and a wish its roles. Those have no other required key.
    const mayBeText = !("email" in properties) && !required?.some((key) => key !== "source");
    return { anyOf: [{ ...schema, properties, required }, { type: mayBeText ? ["string", "null"] : "null" }] };
  };
  return { description, ...widened() };
}

export function editorSchema(): JsonSchema {
  // As if there were a résumé: an editor cannot know whether one gives the name and headline.
  const schema = profileFile(".", { name: "-", headline: "-" });
  const { $schema, properties } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  const keys = Object.entries(properties as Record<string, JsonSchema>).map(([key, value]): [string, JsonSchema] => [
    key,
    withShortForms(value),
  ]);
  const { description: _, ...entries } = Object.fromEntries(keys).work ?? {};
  return {
    $schema,
    title: "A doorman profile",
    type: "object",
    properties: Object.fromEntries(
      keys.map(([key, value]) => [
        key,
        key in SECTIONS ? { description: value.description, $ref: "#/definitions/entries" } : value,
      ]),
    ),
    additionalProperties: false,
    definitions: { entries },
  };
}

if (process.argv[1] === import.meta.filename) {
  writeFileSync(SETTINGS_PAGE, settingsPage());
  writeFileSync(EDITOR_SCHEMA, `${JSON.stringify(editorSchema(), null, 2)}\n`);
}
