import { Command, Option } from "commander";
import { type StackOptions, stackOptions } from "../stack/options.ts";

export interface BackupOptions extends StackOptions {
  output?: string;
}

export interface RestoreOptions extends StackOptions {
  daily?: string;
  extract?: string;
}

export const backupCommand = stackOptions(new Command("backup"))
  .description("Save the office's data to an encrypted archive on this machine.")
  .option("-o, --output <FILE>", "by default a new file in ~/.doorman/backups")
  .action(async (options: BackupOptions) => (await import("./backup.ts")).backUp(options));

export const restoreCommand = stackOptions(new Command("restore"))
  .description("Add a backup's data to the office. Nothing that the office holds is lost.")
  .argument("[archive]", "by default the newest in ~/.doorman/backups")
  .addOption(new Option("--daily <DAY>", "use the office's own copy from that day, as YYYY-MM-DD").conflicts("extract"))
  .option("--extract <FILE>", "write the archive's SQLite database to a new file instead; needs no office")
  .action(async (archive: string | undefined, options: RestoreOptions) =>
    (await import("./backup.ts")).restore(archive, options),
  );
