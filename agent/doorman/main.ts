import { BACKOFFICE, LOBBY } from "../contract/chat.ts";
import type { GatewayAccess } from "../contract/gateway.ts";
import { start } from "../contract/start.ts";
import { type IrcAccess, Link } from "../irc/link.ts";
import type { Profile } from "../profile/profile.ts";
import { Answerer } from "./answers/answer.ts";
import { Model, type ModelSettings } from "./answers/model.ts";
import { watchKnowledge } from "./knowledge.ts";
import { Journal } from "./office/journal.ts";
import { Office } from "./office/office.ts";
import { Spool } from "./office/spool.ts";
import { Desk } from "./people/desk.ts";
import { Visitors } from "./people/visitors.ts";

export interface DoormanConfig extends ModelSettings {
  irc: IrcAccess;
  gateway: GatewayAccess;
  profile: Profile;
  mirrors: string;
  spool: string;
  maxConversations: number;
}

start((config: DoormanConfig) => {
  const link = new Link(config.irc, [LOBBY, BACKOFFICE]);
  const office = new Office(config.gateway, () => link.isIn(LOBBY));
  const journal = new Journal(new Spool(config.spool, (entries) => office.ask("entries", { entries })), link);
  const knowledge = watchKnowledge(config.profile, config.mirrors, (problem) => journal.alert(problem));
  const answerer = new Answerer({ model: new Model(config.gateway, config), office, journal, knowledge });
  const visitors = new Visitors(link, config.maxConversations);
  const desk = new Desk({ link, visitors, answerer, journal, knowledge });
  link.onLine = (line) => desk.hear(line);
  link.onLost = () => visitors.loseSight();
  link.onMoved = () => void office.heartbeat();
  link.connect();
});
