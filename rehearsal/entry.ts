/** The program in an entry file, by the rule of Pulumi's Node language host. */
export function programIn<Program>(entry: { default: Program }): Program {
  if (Object.keys(entry).length === 1) return entry.default;
  throw new Error("expected entrypoint module to have either a default export or named exports but not both");
}
