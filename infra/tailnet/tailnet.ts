import * as pulumi from "@pulumi/pulumi";
import * as tailscale from "@pulumi/tailscale";
import { type Box, localStep } from "../boxes/box.ts";
import { PORTS } from "../boxes/ports.ts";
import type { Clouds } from "../clouds/providers.ts";
import type { Found } from "../clouds/survey.ts";
import type { Wiring } from "../services/agents.ts";
import type { Role } from "../settings/keys.ts";
import { isTailnetAddress } from "../settings/own-machine.ts";
import type { Settings } from "../settings/settings.ts";
import { mergePolicy, tagOf } from "./policy.ts";
import type { Removal } from "./remove-devices.ts";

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

function removeDevices(
  { name, tailscaleApiUrl, tailscaleToken }: Settings,
  on: "create" | "delete",
  except: pulumi.Input<string>[],
  parent: pulumi.Resource,
): pulumi.Resource {
  const tags = [tagOf(name, "edge"), tagOf(name, "office")];
  const input = pulumi.all(except).apply((except): Removal => ({ tailscaleApiUrl, tailscaleToken, tags, except }));
  const resource = on === "delete" ? "tailnet-devices" : "tailnet-leftovers";
  return localStep(resource, { on, program: "infra/tailnet/remove-devices.ts", input }, { parent });
}

/** Does nothing until a destroy. Joining depends on it, so that no device is ever left behind. */
export function prepareLeaving(settings: Settings, parent: pulumi.Resource): pulumi.Resource {
  return removeDevices(settings, "delete", [], parent);
}

/** What a box prints goes into the other box's configuration, so it is held to the one form that it should have. */
function tailnetAddress(printed: string): string {
  if (isTailnetAddress(printed)) return printed;
  throw new pulumi.RunError("A box reported something other than a tailnet address.");
}

export function joinTailnet(
  settings: Settings,
  boxes: Record<Role, Box>,
  dependsOn: pulumi.Resource[],
  clouds: Clouds,
): pulumi.Output<Wiring> {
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
    });
    return step.stdout.apply(tailnetAddress);
  };
  const edgeAddress = join("edge");
  const officeAddress = settings.officeTailnetAddress ?? join("office");
  // A server that was deleted by hand leaves its device behind.
  removeDevices(settings, "create", [edgeAddress, officeAddress], clouds.tailscale.parent);
  return pulumi.output({
    edgeAddress,
    officeAddress,
    ircPort: PORTS.irc,
    secretaryPort: PORTS.secretary,
  });
}
