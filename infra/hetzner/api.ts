import { waitFor } from "../../agent/runtime/time.ts";
import { Api, Refused } from "../clouds/api.ts";
import type { Settings } from "../settings/settings.ts";

export type HetznerAccess = Pick<Settings, "hetznerApiUrl" | "hetznerToken">;

/** In the order in which they can be deleted. */
export const COLLECTIONS = ["servers", "primary_ips", "firewalls", "ssh_keys"] as const;
export type Collection = (typeof COLLECTIONS)[number];

export interface Labelled {
  id: number;
  name: string;
  labels: Record<string, string>;
  /** A firewall's. */
  applied_to?: { type: string; server?: object; label_selector?: object }[];
}

/** Hetzner finishes a deletion after it has answered, and until then refuses what depends on it. */
const SETTLING_SECONDS = 180;

export class HetznerApi extends Api {
  constructor({ hetznerApiUrl, hetznerToken }: HetznerAccess) {
    super("hetznerToken", hetznerApiUrl, hetznerToken);
  }

  async labelled(collection: Collection, selector: string): Promise<Labelled[]> {
    const path = `${collection}?per_page=50&label_selector=${encodeURIComponent(selector)}`;
    return (await this.get<Record<Collection, Labelled[]>>(path))[collection];
  }

  async all<T>(collection: Collection | "server_types"): Promise<T[]> {
    type Page = Record<typeof collection, T[]> & { meta: { pagination: { next_page: number | null } } };
    const found: T[] = [];
    for (let page: number | null = 1; page; ) {
      const answer: Page = await this.get<Page>(`${collection}?per_page=50&page=${page}`);
      found.push(...answer[collection]);
      page = answer.meta.pagination.next_page;
    }
    return found;
  }

  /** Asks for a key with no name, which nobody can make. Only a token that may not write is refused outright. */
  async confirmMayWrite(): Promise<void> {
    await this.call("POST", "ssh_keys", { body: {} }).catch((error) => {
      if (error instanceof Refused) throw error;
    });
  }

  async hasServer(id: number | string): Promise<boolean> {
    return (await this.call("GET", `servers/${id}`, { allow: 404 })).ok;
  }

  async remove(collection: Collection, { id, name, applied_to = [] }: Labelled): Promise<void> {
    const path = `${collection}/${id}`;
    if (collection === "primary_ips") {
      await this.call("POST", `${path}/actions/change_protection`, { body: { delete: false } });
    }
    if (applied_to.length > 0) {
      const from = applied_to.map(({ type, server, label_selector }) =>
        type === "server" ? { type, server } : { type, label_selector },
      );
      await this.call("POST", `${path}/actions/remove_from_resources`, { body: { remove_from: from } });
    }
    if (collection === "primary_ips" || collection === "firewalls") {
      return waitFor(`${name} to be free`, SETTLING_SECONDS, () => this.delete(path));
    }
    await this.delete(path);
    if (collection !== "servers") return;
    await waitFor(`${name} to go`, SETTLING_SECONDS, async () => {
      if (await this.hasServer(id)) throw new Error("It is still there.");
    });
  }
}
