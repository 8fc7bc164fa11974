/** Runs on the edge after each refresh of the mirrors, because only the edge has the facts of a remote repository. */
import { start } from "../../agent/runtime/program.ts";
import { type Editions, publishPages } from "./pages.ts";

const [mirrors = "", folder = ""] = process.argv.slice(2);

start((editions: Editions) => publishPages(editions, mirrors, folder));
