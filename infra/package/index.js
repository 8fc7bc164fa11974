// What `import "pulumi-doorman"` loads. A static import of TypeScript would be read before the hook is in place.
import "./strip-types.cjs";

export const { Doorman, stackOutputs, stackSettings } = await import("./exports.ts");
