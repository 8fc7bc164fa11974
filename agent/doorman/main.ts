import { BACKOFFICE, LOBBY } from "../contract/chat.ts";
import { collectGarbageRegularly } from "../contract/garbage.ts";
import type { GatewayAccess } from "../contract/gateway.ts";
import { start } from "../contract/start.ts";
import { type IrcAccess, Link } from "../irc/link.ts";
import type { Profile } from "../profile/profile.ts";
import { Answerer } from "./answers/answer.ts";
import { Model, type ModelSettings } from "./answers/model.ts";
import { Errands } from "./errands/errands.ts";
import { watchKnowledge } from "./knowledge.ts";
import { handOver } from "./office/a2a.ts";
import { Journal } from "./office/journal.ts";
import { Office } from "./office/office.ts";
import { Spool } from "./office/spool.ts";
import { Desk } from "./people/desk.ts";
import { Owner } from "./people/owner.ts";
import { Visitors } from "./people/visitors.ts";

export interface DoormanConfig extends ModelSettings {
  irc: IrcAccess;
  gateway: GatewayAccess;
  ownerAccount: string;
  profile: Profile;
  mirrors: string;
  spool: string;
  maxConversations: number;
}

const FIRST_BEAT_DEADLINE_MS = 2000;

start((config: DoormanConfig) => {
  collectGarbageRegularly();
  const link = new Link(config.irc, [LOBBY, BACKOFFICE]);
  const office = new Office(config.gateway, () => link.isIn(LOBBY));
  const spool = new Spool(config.spool, (entries) => office.ask("entries", { entries }));
  const journal = new Journal(spool, link);
  const knowledge = watchKnowledge(config.profile, config.mirrors, (problem) => journal.alert(problem));
  const errands = new Errands(config.profile, async (handOff) => {
    if (!(await office.isReachable())) throw new Error("The office cannot be reached.");
    // The owner's letter quotes the conversation from the office's store.
    await spool.flush();
    return handOver(config.gateway, handOff);
  });
  const answerer = new Answerer({ model: new Model(config.gateway, config), office, errands, journal, knowledge });
  const visitors = new Visitors(link, config.maxConversations);
  const owner = new Owner({ link, visitors, office, journal, knowledge, account: config.ownerAccount });
  const desk = new Desk({ link, visitors, owner, office, answerer, journal, knowledge });
  link.onLine = (line) => desk.hear(line);
  link.onLost = () => visitors.loseSight();
  link.onMoved = () => void office.heartbeat();
  // First, so that a pause or a ban holds from the first line on.
  void office.heartbeat(FIRST_BEAT_DEADLINE_MS).then(() => link.connect());
});
