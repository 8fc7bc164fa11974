/** A first profile, from what the owner has already written elsewhere. */
import { existsSync } from "node:fs";
import { z } from "zod";
import { get } from "../../agent/indexer/github.ts";
import type { Profile } from "../../agent/profile/profile.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { email, link, text } from "../../agent/profile/values.ts";
import { pathOf } from "./files.ts";

/** Keys of profile.yaml. */
export interface Draft
  extends Partial<
    Pick<Profile, "name" | "headline" | "summary" | "location" | "contact" | "projects"> & Profile["cv"]
  > {
  github?: string | undefined;
  photo?: string | undefined;
  /** Not a key: what was left out of the source. */
  remarks?: string[];
}

const PROJECTS_SHOWN = 6;
const REMEDIES = { noUser: "Check the spelling.", later: "Try again later, or draft from a résumé or a name." };

/** GitHub's fields are free text. What a profile would refuse is left out. */
const orNothing = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
const User = z.object({
  login: z.string(),
  html_url: link,
  name: orNothing(text),
  bio: orNothing(text),
  blog: orNothing(link),
  email: orNothing(email),
});
const Repositories = z.array(
  z.object({
    name: text,
    html_url: link,
    description: orNothing(text),
    fork: z.boolean(),
    stargazers_count: z.number(),
  }),
);

export async function draftFromGitHub(apiUrl: string, login: string): Promise<Draft> {
  const { body: user } = await get(`${apiUrl}/users/${login}`, User, REMEDIES);
  const { body } = await get(
    `${apiUrl}/users/${login}/repos?type=owner&sort=pushed&per_page=100`,
    Repositories,
    REMEDIES,
  );
  const projects = body
    .sort((a, b) => b.stargazers_count - a.stargazers_count)
    .flatMap(({ name, description: summary, html_url: url, fork }) =>
      summary && !fork ? [{ name, summary, url }] : [],
    );
  return {
    name: user.name ?? user.login,
    headline: user.bio ?? "Software developer",
    github: user.login,
    contact: { email: user.email, links: [...new Set([user.blog ?? user.html_url, user.html_url])] },
    projects: projects.slice(0, PROJECTS_SHOWN),
  };
}

/** The résumé itself is not copied: it holds a street address and references, and a project is often pushed. */
export function draftFromResume(typed: string): Draft {
  const file = pathOf(typed);
  if (!/\.json$/i.test(file) || !existsSync(file)) throw new Error("There is no such .json file.");
  const { profile, ...rest } = readProfile(file);
  const { name, headline, summary, location, contact, projects, cv } = profile;
  return {
    name,
    headline,
    summary,
    location,
    contact,
    projects,
    ...cv,
    github: rest.github,
    photo: rest.photo,
    remarks: rest.remarks,
  };
}
