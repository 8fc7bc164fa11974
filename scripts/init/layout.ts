/** Where the secretary runs, on which servers, and what that choice needs in its turn. */
import { explain } from "../../agent/runtime/program.ts";
import { HetznerApi } from "../../infra/hetzner/api.ts";
import { selector } from "../../infra/hetzner/labels.ts";
import { describeOffer, monthly, type Offer, readOffers } from "../../infra/hetzner/offers.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { needsNarrowing } from "../checks/clouds.ts";
import type { Conversation } from "./conversation.ts";
import { pathOf, textIn } from "./files.ts";
import type { StackConfig } from "./stack.ts";
import { askForToken } from "./tokens.ts";
import { setting } from "./values.ts";

const OFFERS_SHOWN = 12;

/** Those that fit what the owner has set. None if an earlier deployment has left an edge, which settles the matter. */
async function offersFor(config: StackConfig, talk: Conversation): Promise<Offer[]> {
  const settings = config.settings();
  const { location, edgeType } = config.values;
  try {
    if ((await new HetznerApi(settings).labelled("primary_ips", selector(settings, "edge"))).length > 0) return [];
    return (await readOffers(settings)).filter(
      (offer) => (!location || offer.location === settings.location) && (!edgeType || offer.type === settings.edgeType),
    );
  } catch (error) {
    talk.warn(
      `Hetzner did not say what is on sale, so it stays ${settings.edgeType} in ${settings.location}: ${explain(error)}`,
    );
    return [];
  }
}

type Layout = "separate" | "edge" | "own";

async function askForLayout(
  offers: Offer[],
  talk: Conversation,
): Promise<{ layout: Layout; offer: Offer | undefined }> {
  for (let [offer] = offers; ; ) {
    const price = (servers: number): string => (offer ? `, ${monthly(offer, servers)}` : "");
    talk.say(
      [
        "The public server, called the edge, is the one that an intruder would try. The secretary holds your keys.",
        ...(offer
          ? [
              `${offer === offers[0] ? "The cheapest on sale now is" : "You chose"} ${describeOffer(offer)}, before VAT.`,
            ]
          : []),
      ].join("\n"),
    );
    const layout = await talk.choose("Where shall the secretary run?", {
      separate: `On a second server${price(2)}. Root on the edge gains no key. Needs Tailscale`,
      edge: `On the edge itself${price(1)}. Root there gains your model key, calendar and mail logins, and all records`,
      own: `On a Debian 13 machine at home${price(1)}. Root on the edge gains no key. Needs Tailscale`,
      ...(offers.length > 1 && { other: "First choose another server type or location" }),
    });
    if (layout !== "other") return { layout, offer };
    // The cheapest few of every location, so that one near the owner is among them.
    const shown = offers.filter(
      (one, at) => at < OFFERS_SHOWN || one === offers.find(({ location }) => location === one.location),
    );
    offer = shown[Number(await talk.choose("Which?", Object.fromEntries(shown.map(describeOffer).entries())))];
  }
}

/** They are saved together, since some without the others would be a mistake. */
async function askForOwnMachine(talk: Conversation): Promise<Record<string, string>> {
  talk.say("That machine must be on your tailnet already, with a user who can sudo without a password.");
  const ask = (key: string, question: string): Promise<string> => talk.line(question, setting(key));
  return {
    officeSsh: await ask("officeSsh", "Its user and address for SSH (ada@nas.example.com)"),
    officeSshKey: await talk.line("The file with that user's private key, which has no passphrase", (typed) =>
      setting("officeSshKey")(textIn(pathOf(typed))),
    ),
    officeHostKey: await ask("officeHostKey", "The line in its /etc/ssh/ssh_host_ed25519_key.pub"),
    officeTailnetAddress: await ask("officeTailnetAddress", "What `tailscale ip -4` prints there"),
  };
}

/** Only for a stack that was never deployed: on another, these settings' defaults describe its servers. */
export async function chooseServers(config: StackConfig, talk: Conversation): Promise<void> {
  const { values } = config;
  const asksLayout = talk.interactive && !("office" in values || "officeSsh" in values);
  if (!asksLayout && "location" in values && "edgeType" in values) return;
  const offers = await offersFor(config, talk);
  const { layout, offer } = asksLayout ? await askForLayout(offers, talk) : { layout: undefined, offer: offers[0] };
  if (offer && !asksLayout) talk.say(`The cheapest server on sale now is ${describeOffer(offer)}, before VAT.`);
  const chosen = {
    ...(layout === "own" && (await askForOwnMachine(talk))),
    ...(offer && { officeType: offer.type, edgeType: offer.type, location: offer.location }),
    ...(layout && { office: layout === "edge" ? "edge" : "separate" }),
  };
  for (const [key, value] of Object.entries(chosen)) if (!(key in values)) await config.set(key, value);
}

export async function askAboutTailnet(config: StackConfig, talk: Conversation): Promise<void> {
  if (config.settings().office === "edge") return;
  await askForToken("tailscaleToken", config, talk);
  if ("narrowTailnetWildcard" in config.values) return;
  const settings = config.settings();
  // If the policy cannot be read, `doctor` says so.
  const read = await new TailscaleApi(settings).readPolicy().catch(() => undefined);
  if (!read || !needsNarrowing(read.policy, settings)) return;
  talk.say(
    "Your tailnet lets every device reach every other, so the public server could reach yours.\n" +
      "`pulumi up` stops at such a rule, unless it may change the rule's source from * to autogroup:member.\n" +
      "Your own devices keep their access. Any that you have tagged then need rules of their own.",
  );
  await config.set("narrowTailnetWildcard", String(await talk.confirm("May it narrow that rule?")));
}
