/** What the owner says about themselves. All of it is public. */
export interface Profile {
  name: string;
  headline: string;
  timeZone?: string | undefined;
  contact: { email?: string | undefined; phone?: string | undefined; links: string[] };
  projects: Project[];
  /** The Markdown files beside profile.yaml. */
  notes: { title: string; text: string }[];
}

export interface Project {
  name: string;
  summary: string;
  url?: string | undefined;
}

export interface Repository {
  name: string;
  /** `bundle` is how a local repository reaches the edge. */
  kind: "remote" | "local" | "bundle";
  location: string;
  /** Whether the owner lets a local repository leave their machine. */
  public: boolean;
  /** The page under which files can be linked to. */
  webUrl?: string | undefined;
  description?: string | undefined;
}

export function contactDetails({ contact }: Profile): string[] {
  return [contact.email, contact.phone, ...contact.links].filter((detail) => detail !== undefined);
}
