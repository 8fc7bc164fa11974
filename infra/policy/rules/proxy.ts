import type { Check, Rule } from "../rule.ts";

const proxied: Check = ({ props }, { settings }) => {
  if (!["A", "AAAA", "CNAME"].includes(props.type.toUpperCase()) || props.name === settings.ircHostname) return [];
  return props.proxied === true ? [] : ["This record is not proxied. Only the IRC name may go around Cloudflare."];
};

export const proxy: Rule = {
  name: "site-is-proxied",
  description: "Visitors reach the site through Cloudflare.",
  checks: { "cloudflare:index/dnsRecord:DnsRecord": proxied, "cloudflare:index/record:Record": proxied },
};
