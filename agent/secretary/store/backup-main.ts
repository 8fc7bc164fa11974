/** `node backup.cjs DATABASE snapshot|daily|restore [DAY]`, as the secretary's user. */
import { explain, log } from "../../runtime/program.ts";
import { dailyCopy, keepDailyCopy, restore, snapshot } from "./backup.ts";

async function main([database = "", task, day]: string[]): Promise<void> {
  if (task === "snapshot") await snapshot(database, process.stdout);
  else if (task === "daily") await keepDailyCopy(database, new Date());
  else if (task === "restore") console.log(await restore(database, day ? dailyCopy(database, day) : process.stdin));
  else throw new Error("Usage: backup.cjs DATABASE snapshot|daily|restore [DAY]");
}

main(process.argv.slice(2)).catch((error) => {
  log(explain(error));
  process.exit(1);
});
