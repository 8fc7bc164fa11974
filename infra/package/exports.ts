/** The package's interface. index.js hands it to Node. */
export { Doorman, stackOutputs, stackSettings } from "../doorman.ts";
export type { DoormanArgs } from "../settings/settings.ts";
