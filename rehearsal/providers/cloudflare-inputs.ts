/** What Cloudflare's API accepts on the Free plan. */
import { isIP } from "node:net";
import { z } from "zod";
import { evaluate, fieldsOf } from "./cloudflare-expression.ts";

export const DnsRecord = z
  .strictObject({
    zoneId: z.string(),
    name: z.string().regex(/^[a-z\d.-]+$/),
    type: z.enum(["A", "AAAA", "CNAME", "MX", "TXT"]),
    content: z.string(),
    ttl: z.number(),
    proxied: z.boolean(),
    comment: z.string().max(100).optional(),
  })
  .refine(
    ({ type, content }) => isIP(content) === ({ A: 4, AAAA: 6 }[type as string] ?? 0),
    "content does not suit the type",
  )
  .refine(({ proxied, ttl }) => !proxied || ttl === 1, "a proxied record's ttl must be 1");

const Rule = z.strictObject({
  ref: z.string(),
  description: z.string(),
  enabled: z.boolean(),
  expression: z.string().max(4096),
  action: z.string(),
  actionParameters: z
    .strictObject({
      ssl: z.enum(["off", "flexible", "full", "strict"]),
      emailObfuscation: z.boolean(),
      rocketLoader: z.boolean(),
      disableRum: z.literal(true),
      fromValue: z.strictObject({
        statusCode: z.literal([301, 302, 307, 308]),
        preserveQueryString: z.boolean(),
        targetUrl: z.strictObject({ expression: z.string() }),
      }),
    })
    .partial()
    .optional(),
  ratelimit: z
    .strictObject({
      characteristics: z.tuple([z.literal("cf.colo.id"), z.literal("ip.src")]),
      period: z.literal(10),
      mitigationTimeout: z.literal(10),
      requestsPerPeriod: z.int().positive(),
    })
    .optional(),
});

const PHASES = {
  http_ratelimit: { most: 1, actions: ["block"] },
  http_request_firewall_custom: { most: 5, actions: ["block", "managed_challenge", "skip"] },
  http_config_settings: { most: 10, actions: ["set_config"] },
  http_request_dynamic_redirect: { most: 10, actions: ["redirect"] },
};
export type Phase = keyof typeof PHASES;

export const Ruleset = z
  .strictObject({
    zoneId: z.string(),
    name: z.string(),
    kind: z.literal("zone"),
    phase: z.enum(Object.keys(PHASES) as Phase[]),
    rules: z.array(Rule),
  })
  .superRefine(({ phase, rules }, context) => {
    if (rules.length > PHASES[phase].most)
      context.addIssue(`exceeded the maximum number of rules in the phase ${phase}`);
    const fields =
      phase === "http_ratelimit" ? { "http.request.uri.path": "", "cf.client.bot": false } : fieldsOf("", "", "", true);
    for (const rule of rules) {
      evaluate(rule.expression, fields);
      if (!PHASES[phase].actions.includes(rule.action)) context.addIssue(`${rule.action} is not allowed in ${phase}`);
      if ((phase === "http_ratelimit") !== Boolean(rule.ratelimit))
        context.addIssue(`ratelimit does not suit ${phase}`);
    }
  });

export const OriginCaCertificate = z.strictObject({
  csr: z.string(),
  hostnames: z.array(z.string()).min(1),
  requestType: z.enum(["origin-ecc", "origin-rsa"]),
  requestedValidity: z.literal([7, 30, 90, 365, 730, 1095, 5475]),
});

export const BotManagement = z.strictObject({ zoneId: z.string(), fightMode: z.boolean(), enableJs: z.boolean() });

export type Rule = z.infer<typeof Rule>;
