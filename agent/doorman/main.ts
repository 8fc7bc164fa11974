import { BACKOFFICE, LOBBY } from "../contract/chat.ts";
import type { GatewayAccess } from "../contract/gateway.ts";
import { log } from "../contract/log.ts";
import { start } from "../contract/start.ts";
import { type IrcAccess, Link } from "../irc/link.ts";
import type { Profile } from "../profile/profile.ts";
import { Answerer } from "./answer.ts";
import { Desk } from "./desk.ts";
import type { Knowledge } from "./knowledge.ts";
import { Model } from "./model.ts";
import { readCatalog } from "./repositories/catalog.ts";

export interface DoormanConfig {
  irc: IrcAccess;
  gateway: GatewayAccess;
  model: string;
  profile: Profile;
  mirrors: string;
}

start((config: DoormanConfig) => {
  const link = new Link(config.irc, [LOBBY, BACKOFFICE]);
  const knowledge = (): Knowledge => ({ profile: config.profile, mirrors: readCatalog(config.mirrors).mirrors });
  const tellOwner = (line: string): void => {
    log(line);
    link.say(BACKOFFICE, line);
  };
  new Desk(link, new Answerer(new Model(config.gateway, config.model), knowledge, tellOwner), knowledge);
  link.connect();
});
