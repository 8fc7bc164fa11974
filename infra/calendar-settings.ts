import { z } from "zod";
import { parseOfficeHours } from "./office-hours.ts";
import { flag, json, text, whole } from "./setting-types.ts";

const source = z
  .strictObject(
    {
      url: text.refine(
        (url) => /^(https?|webcals?|file):\/\/\S+$/i.test(url) && URL.canParse(url),
        "must be one https: or webcal: address",
      ),
      username: text.min(1, "is empty").optional(),
      password: z.string("must be text").optional(),
      write: flag.optional(),
    },
    "must be an address, or an object with url and any of username, password and write",
  )
  .refine(({ username, password }) => !username === !password, "needs both a username and a password, or neither")
  .refine(({ username, write }) => username || !write, "needs a CalDAV username and password to be written to");

const calendars = json(
  z.preprocess(
    (given: string | z.input<typeof source> | (string | z.input<typeof source>)[]) =>
      (typeof given === "string"
        ? (given.match(/\S+/g) ?? []).map((url) => url.replace(/,$/, ""))
        : [given].flat()
      ).map((entry) => (typeof entry === "string" ? { url: entry } : entry)),
    z
      .array(source)
      .max(10, "must be at most 10 calendars")
      .refine((sources) => sources.filter(({ write }) => write).length <= 1, "may have write on only one calendar"),
  ),
);

const officeHours = text.transform((typed, context) => {
  try {
    return parseOfficeHours(typed);
  } catch (error) {
    context.addIssue(`${(error as Error).message}; write it like Mon-Fri 9am-5pm`);
    return z.NEVER;
  }
});

export const CalendarSettings = z.strictObject({
  calendars: calendars
    .default([])
    .describe("The owner's [calendars](calendar.md): an address, or a list of addresses and CalDAV logins."),
  officeHours: officeHours.prefault("Mon-Fri 9am-5pm").describe("When calls may take place, in the owner's zone."),
  callMinutes: whole(5, 480).default(30).describe("The length of a call."),
  noticeHours: whole(0, 720).default(24).describe("How soon a call may start."),
  bufferMinutes: whole(0, 240).default(15).describe("Free time kept before and after a call."),
  callsPerDay: whole(0, 50).default(3).describe("The most calls on one of the owner's days. 0 means none."),
  daysAhead: whole(1, 90).default(14).describe("How many days after today can be booked."),
});

export type CalendarSettings = z.output<typeof CalendarSettings>;
