import type { Line } from "irc-framework";
import type { Link } from "../../runtime/irc.ts";
import { type Room, Rooms } from "./rooms.ts";
import { Visitor } from "./visitor.ts";

/** A quieter conversation than this makes way for a new one. */
const IDLE_MS = 10 * 60_000;
const RESUMABLE_MS = 2 * 3_600_000;

/** Keeps each conversation with its person: through a change of nick, and never for the nick's next holder. */
export class Visitors {
  readonly rooms: Rooms;
  #link: Link;
  #limit: number;
  #all = new Set<Visitor>();
  #byRoom = new Map<Room | undefined, Visitor>();
  #byToken = new Map<string, Visitor>();

  constructor(link: Link, limit: number) {
    this.#link = link;
    this.#limit = limit;
    this.rooms = new Rooms(link);
    this.rooms.onGone = (room) => this.#leave(this.#byRoom.get(room));
    setInterval(() => {
      for (const visitor of this.#all) {
        if (visitor.presence === "away" && Date.now() - visitor.activeAt > RESUMABLE_MS) this.#forget(visitor);
      }
    }, IDLE_MS);
  }

  get all(): Visitor[] {
    return [...this.#all];
  }

  find(nick: string): Visitor | undefined {
    return this.#byRoom.get(this.rooms.find(nick));
  }

  /** The visitor who sent a line. Undefined if there is no place for another. */
  admit(line: Line): Visitor | undefined {
    const room = this.rooms.of(line);
    const known = this.#byRoom.get(room);
    if (known || (this.#all.size >= this.#limit && !this.#makeWay())) return known;
    const visitor = new Visitor(this.#link, room);
    this.#all.add(visitor);
    this.#byRoom.set(room, visitor);
    return visitor;
  }

  /** The visit that the token names, moved to the sender. */
  resume(line: Line, token: string): Visitor | undefined {
    const visitor = this.#byToken.get(token);
    if (!visitor) return undefined;
    const room = this.rooms.of(line);
    this.#unseat(visitor);
    this.#leave(this.#byRoom.get(room));
    Object.assign(visitor, { room, presence: "here" });
    this.#byRoom.set(room, visitor);
    return visitor;
  }

  makeResumable(visitor: Visitor, token: string): void {
    if (visitor.token) return;
    visitor.token = token;
    this.#byToken.set(token, visitor);
  }

  #unseat(visitor: Visitor): void {
    if (this.#byRoom.get(visitor.room) === visitor) this.#byRoom.delete(visitor.room);
  }

  #leave(visitor: Visitor | undefined): void {
    if (!visitor) return;
    this.#unseat(visitor);
    visitor.presence = "away";
    if (!visitor.token) this.#forget(visitor);
  }

  #forget(visitor: Visitor): void {
    this.#unseat(visitor);
    visitor.presence = "gone";
    this.#all.delete(visitor);
    this.#byToken.delete(visitor.token ?? "");
  }

  #makeWay(): boolean {
    let quietest: Visitor | undefined;
    for (const visitor of this.#all) {
      const spare = !visitor.busy && (visitor.presence === "away" || Date.now() - visitor.activeAt > IDLE_MS);
      if (spare && (!quietest || visitor.activeAt < quietest.activeAt)) quietest = visitor;
    }
    if (quietest) this.#forget(quietest);
    return quietest !== undefined;
  }
}
