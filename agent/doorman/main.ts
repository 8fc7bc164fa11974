import { readFileSync, watchFile } from "node:fs";
import { dirname, join } from "node:path";
import type { Profile } from "../profile/profile.ts";
import { BACKOFFICE, LOBBY } from "../protocol/chat.ts";
import type { GatewayAccess } from "../protocol/gateway.ts";
import { type IrcAccess, Link } from "../runtime/irc.ts";
import { start } from "../runtime/program.ts";
import { Answerer } from "./answer.ts";
import { Backoffice } from "./chat/backoffice.ts";
import { CitedLines } from "./chat/cited-lines.ts";
import { Dispatcher } from "./chat/dispatcher.ts";
import { Visitors } from "./chat/visitors.ts";
import { watchDossier } from "./dossier.ts";
import { Desk } from "./form/desk.ts";
import { Model, type ModelSettings } from "./model.ts";
import { handOver } from "./office/a2a.ts";
import { Journal } from "./office/journal.ts";
import { Office } from "./office/office.ts";
import { Spool } from "./office/spool.ts";

export interface DoormanConfig extends ModelSettings {
  irc: IrcAccess;
  gateway: GatewayAccess;
  ownerAccount: string;
  bookingUrl: string | undefined;
  profile: Profile;
  /** A file to which the demo writes the profile each time that the owner edits it. */
  editedProfile?: string;
  mirrors: string;
  spool: string;
  maxConversations: number;
}

const FIRST_BEAT_DEADLINE_MS = 2000;

start((config: DoormanConfig) => {
  let { profile } = config;
  const { editedProfile } = config;
  if (editedProfile) {
    watchFile(editedProfile, { interval: 250 }, ({ size }) => {
      if (size > 0) profile = JSON.parse(readFileSync(editedProfile, "utf8"));
    });
  }
  const link = new Link(config.irc, [LOBBY, BACKOFFICE]);
  const office = new Office(config.gateway, () => link.isIn(LOBBY), join(dirname(config.spool), "orders.json"));
  const spool = new Spool(config.spool, (entries) => office.ask("entries", { entries }));
  const journal = new Journal(spool, link);
  const alert = (text: string): void => journal.alert(text);
  const dossier = watchDossier(() => profile, config.mirrors, alert);
  const desk = new Desk({
    profile: () => profile,
    bookingUrl: config.bookingUrl,
    handOver: async (handOff) => {
      if (!(await office.isReachable())) throw new Error("The office cannot be reached.");
      // The owner's mail quotes the conversation from the office's store.
      await spool.flush();
      return handOver(config.gateway, handOff);
    },
  });
  const answerer = new Answerer({ model: new Model(config.gateway, config), office, desk, alert, dossier });
  const visitors = new Visitors(link, config.maxConversations);
  const backoffice = new Backoffice({ link, visitors, office, journal, dossier, account: config.ownerAccount });
  const citedLines = new CitedLines(config.irc.password);
  const dispatcher = new Dispatcher({
    link,
    visitors,
    backoffice,
    office,
    answerer,
    journal,
    spool,
    dossier,
    citedLines,
  });
  link.onLine = (line) => dispatcher.hear(line);
  link.onLost = () => visitors.rooms.loseSight();
  link.onMoved = () => void office.heartbeat();
  // First, so that a pause or a ban holds from the first line on.
  void office.heartbeat(FIRST_BEAT_DEADLINE_MS).then(() => link.connect());
});
