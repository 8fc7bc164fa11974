import * as cloudflare from "@pulumi/cloudflare";
import { type Clouds, retained } from "../clouds.ts";
import type { Settings } from "../settings.ts";
import type { Found } from "../survey.ts";

/** Always retained: deleting a ruleset removes all its rules, and the owner may have added one since. */
export function createRules(settings: Settings, { zone, project }: Found, clouds: Clouds): cloudflare.Ruleset[] {
  if (settings.botFightMode) {
    new cloudflare.BotManagement(
      "bot-fight-mode",
      { zoneId: zone.id, fightMode: true, enableJs: true },
      clouds.cloudflare,
    );
  }
  return zone.rulesets.map(({ phase, rule, existing }) => {
    const adopt = existing && !project.holds(phase) ? `zones/${zone.id}/${existing.id}` : undefined;
    // A change of name would replace the ruleset.
    const args = { zoneId: zone.id, kind: "zone", phase, name: existing?.name ?? "default", rules: [rule] };
    return new cloudflare.Ruleset(phase, args, { ...clouds.cloudflare, ...retained(adopt) });
  });
}
