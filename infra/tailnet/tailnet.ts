import { isIPv4 } from "node:net";
import { local } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import * as tailscale from "@pulumi/tailscale";
import { bundle } from "../agents/bundle.ts";
import type { Wiring } from "../agents/config.ts";
import type { Box } from "../boxes/box.ts";
import type { Clouds } from "../clouds.ts";
import type { Role } from "../keys.ts";
import { PORTS } from "../ports.ts";
import type { Settings } from "../settings.ts";
import type { Found } from "../survey.ts";
import { mergePolicy, tagOf } from "./policy.ts";
import type { Removal } from "./remove-devices.ts";

export async function surveyTailnet(settings: Settings, clouds: Clouds): Promise<string> {
  return mergePolicy((await tailscale.getAcl(clouds.tailscale)).hujson, settings);
}

/** This resource is the whole policy, which is why it is written from what was read moments before. */
export function writePolicy(settings: Settings, { policy }: Found, clouds: Clouds): tailscale.Acl {
  const args = { acl: policy, overwriteExistingContent: true };
  const written = new tailscale.Acl("policy", args, { ...clouds.tailscale, retainOnDelete: true });
  // The engine compares with its state, and so writes nothing if the owner has put back the policy that we first read.
  written.id.apply(async () => {
    if (pulumi.runtime.isDryRun()) return;
    const { hujson } = await tailscale.getAcl(clouds.tailscale);
    if (mergePolicy(hujson, settings) === hujson) return;
    await pulumi.log.error("The tailnet's policy was changed outside Pulumi. Run `pulumi up --refresh`.", written);
  });
  return written;
}

function removeDevicesOnDestroy(
  { name, tailscaleApiUrl, tailscaleToken }: Settings,
  parent: pulumi.Resource,
): local.Command {
  const removal: Removal = {
    apiUrl: tailscaleApiUrl,
    token: tailscaleToken,
    tags: [tagOf(name, "edge"), tagOf(name, "office")],
  };
  const args = {
    // The program travels in the state, because a plain destroy runs none of our code, and the checkout may have moved.
    environment: { REMOVE_DEVICES: bundle("infra/tailnet/remove-devices.ts") },
    delete: 'node --input-type=commonjs -e "$REMOVE_DEVICES"',
    stdin: pulumi.secret(JSON.stringify(removal)),
    addPreviousOutputInEnv: false,
  };
  return new local.Command("tailnet-devices", args, { parent });
}

/** What a box prints goes into the other box's configuration, so it is held to the one form that it should have. */
function tailnetAddress(printed: string): string {
  if (isIPv4(printed) && /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\./.test(printed)) return printed;
  throw new pulumi.RunError("A box reported something other than a tailnet address.");
}

export function joinTailnet(
  settings: Settings,
  boxes: Record<Role, Box>,
  dependsOn: pulumi.Resource[],
  clouds: Clouds,
): pulumi.Output<Wiring> {
  const removal = removeDevicesOnDestroy(settings, clouds.tailscale.parent);
  const join = (role: Role): pulumi.Output<string> => {
    const box = boxes[role];
    const { key } = new tailscale.TailnetKey(
      role,
      {
        tags: [tagOf(settings.name, role)],
        reusable: false,
        preauthorized: true,
        // A spent key is what we expect. A new server changes the description, and so gets a new key.
        recreateIfInvalid: "never",
        description: pulumi.interpolate`doorman ${role} ${box.serverId}`,
      },
      { ...clouds.tailscale, dependsOn },
    );
    const step = box.step("tailnet", {
      values: {
        NODE_NAME: `${settings.name}-${role}`,
        LOGIN_URL: settings.tailscaleLoginUrl,
        PACKAGES_URL: settings.tailscalePackagesUrl,
      },
      files: { "auth-key": key },
      dependsOn: [removal],
    });
    return step.stdout.apply(tailnetAddress);
  };
  return pulumi.output({
    edgeAddress: join("edge"),
    officeAddress: join("office"),
    ircPort: PORTS.irc,
    secretaryPort: PORTS.secretary,
  });
}
