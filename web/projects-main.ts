/** Runs on the edge after each refresh of the mirrors, because only the edge has the facts of a remote repository. */
import { start } from "../agent/contract/start.ts";
import type { Project } from "../agent/profile/profile.ts";
import { publishProjects } from "./projects.ts";

const [file = ""] = process.argv.slice(2);

start(({ projects, mirrors }: { projects: Project[]; mirrors: string }) => publishProjects(projects, mirrors, file));
