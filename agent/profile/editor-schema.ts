/** profile/profile.schema.json is written from the schema. `npm run docs` writes it again. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { profileFile, RepositoryEntry } from "./schema.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const EDITOR_SCHEMA = join(import.meta.dirname, "../../profile/profile.schema.json");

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
    const isRepository = RepositoryEntry.shape.source.description === properties.source?.description;
    return { anyOf: [{ ...schema, properties, required }, { type: isRepository ? ["string", "null"] : "null" }] };
  };
  return { description, ...widened() };
}

export function editorSchema(): JsonSchema {
  // As if there were a résumé: an editor cannot know whether one gives the name and headline.
  const schema = profileFile(".", { name: "-", headline: "-" });
  const { $schema, properties } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  const keys = Object.entries(properties as Record<string, JsonSchema>);
  return {
    $schema,
    title: "A doorman profile",
    type: "object",
    properties: Object.fromEntries(keys.map(([key, value]) => [key, withShortForms(value)])),
    additionalProperties: false,
  };
}

if (process.argv[1] === import.meta.filename)
  writeFileSync(EDITOR_SCHEMA, `${JSON.stringify(editorSchema(), null, 2)}\n`);
