import { randomInt } from "node:crypto";

/** All from the ranges set aside for documentation, and all inside the rehearsal's own network namespace. */
export const ADDRESSES = {
  /** The router, DNS, and every outside service. The deployment comes from here too. */
  services: "192.0.2.1",
  services6: "2001:db8:ffff::1",
  /** Someone on the internet who is neither Cloudflare nor the owner. */
  stranger: "192.0.2.66",
  /** Where visitors reach Cloudflare, and from where it calls the origin. */
  cloudflare: "198.51.100.1",
};

export const VISITORS = "192.0.2.128/25";

export function visitorAddress(): string {
  return `192.0.2.${randomInt(129, 255)}`;
}

/** Any name under this leads to the services. */
export const SERVICES_DOMAIN = "services.test";
