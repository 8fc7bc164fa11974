import * as pulumi from "@pulumi/pulumi";
import * as tailscale from "@pulumi/tailscale";
import { type Box, localStep } from "../boxes/box.ts";
import type { Cloud } from "../clouds/providers.ts";
import type { Role } from "../settings/keys.ts";
import { isTailnetAddress } from "../settings/own-machine.ts";
import type { Settings } from "../settings/settings.ts";
import { clientIdOf } from "./api.ts";
import { mergePolicy, tagOf, withoutOurTests } from "./policy.ts";
import type { Tidying } from "./tidy.ts";

/** The provider fills every setting that is left out from the owner's shell, so those that we do not use are empty. */
function connect({ tailscaleToken = "", tailscaleApiUrl }: Settings, parent: pulumi.Resource): Cloud {
  const oauthClientId = clientIdOf(tailscaleToken) ?? "";
  const args = {
    baseUrl: tailscaleApiUrl,
    tailnet: "-",
    oauthClientId,
    audience: "",
    // As outputs, because the SDK drops a plain secret that is empty.
    apiKey: pulumi.output(oauthClientId ? "" : tailscaleToken),
    oauthClientSecret: pulumi.output(oauthClientId ? tailscaleToken : ""),
    identityToken: pulumi.output(""),
  };
  return { parent, provider: new tailscale.Provider("tailscale", args, { parent }) };
}

/** This resource is the whole policy, which is why it is written from what was read moments before. */
function writePolicy(settings: Settings, policy: string, cloud: Cloud): tailscale.Acl {
  const args = { acl: policy, overwriteExistingContent: true };
  const written = new tailscale.Acl("policy", args, { ...cloud, retainOnDelete: true });
  // The engine compares with its state, and so writes nothing if the owner has put back the policy that we first read.
  written.id.apply(async () => {
    if (pulumi.runtime.isDryRun()) return;
    const { hujson } = await tailscale.getAcl(cloud);
    const merged = mergePolicy(hujson, settings);
    if ([merged, withoutOurTests(merged, settings.name)].includes(hujson)) return;
    await pulumi.log.error("The tailnet's policy was changed outside Pulumi. Run `pulumi up --refresh`.", written);
  });
  return written;
}

function tidy(settings: Settings, staying: pulumi.Input<string>[], parent: pulumi.Resource): pulumi.Resource {
  const { name, sshPort, narrowTailnetWildcard, officeTailnetAddress, tailscaleApiUrl, tailscaleToken } = settings;
  const needed = { name, sshPort, narrowTailnetWildcard, officeTailnetAddress, tailscaleApiUrl, tailscaleToken };
  const input = pulumi.all(staying).apply((staying): Tidying => ({ ...needed, staying }));
  const step = { program: "infra/tailnet/tidy.ts", input };
  return staying.length > 0
    ? localStep("tailnet-leftovers", { ...step, on: "create" }, { parent })
    : localStep("tailnet-devices", { ...step, on: "delete" }, { parent });
}

/** What a box prints goes into the other box's configuration, so it is held to the one form that it should have. */
function tailnetAddress(printed: string): string {
  if (isTailnetAddress(printed)) return printed;
  throw new pulumi.RunError("A box reported something other than a tailnet address.");
}

export interface Link {
  /** Where each box listens for the other. */
  addresses: Record<Role, pulumi.Input<string>>;
  /** Does nothing until a destroy. */
  leaving: pulumi.Resource[];
}

/** What one server has in a tailnet's place. */
export const LOOPBACK: Link = { addresses: { edge: "127.0.0.1", office: "127.0.0.1" }, leaving: [] };

export function joinTailnet(
  settings: Settings,
  policy: string,
  boxes: Record<Role, Box>,
  retirement: pulumi.Resource,
  parent: pulumi.Resource,
): Link {
  const cloud = connect(settings, parent);
  const leaving = tidy(settings, [], parent);
  // Joining depends on the last two, so that no device is ever left behind.
  const dependsOn = [writePolicy(settings, policy, cloud), retirement, leaving];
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
      // tidy.ts revokes a key that is not spent. The provider's own deletion would stop a destroy at an expired token.
      { ...cloud, dependsOn, retainOnDelete: true },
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
  const addresses = { edge: join("edge"), office: settings.officeTailnetAddress ?? join("office") };
  tidy(settings, Object.values(addresses), parent);
  return { addresses, leaving: [leaving] };
}
