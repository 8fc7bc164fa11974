/** The package's interface. index.js hands it to Node. */
export { Doorman } from "../../infra/doorman.ts";
export type { DoormanArgs } from "../../infra/settings.ts";
export { stackOutputs, stackSettings } from "../../infra/stack.ts";
