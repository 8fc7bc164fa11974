import { connect } from "node:net";
import { BACKOFFICE, LOBBY } from "../../agent/contract/chat.ts";
import type { Accounts } from "./accounts.ts";
import { visit } from "./session.ts";

/** Registers the accounts and the two channels, which Ergo can only be told over IRC. Safe to repeat. */
export function provision(port: number, accounts: Accounts): Promise<void> {
  const { steward, owner, doorman, secretary } = accounts;
  return visit(connect(port, "127.0.0.1"), async (session) => {
    const step = async (what: string, success: RegExp, ...lines: string[]): Promise<void> => {
      const replies = (await session.command(...lines)).map(({ command, params }) => `${command} ${params.join(" ")}`);
      if (!success.test(replies.join("\n"))) throw new Error(`Ergo would not ${what}: ${replies.join(" / ")}`);
    };
    await step("admit the steward", /^381 /m, `OPER ${steward.nick} ${steward.password}`);
    for (const { nick, password } of Object.values(accounts)) {
      await step(`register ${nick}`, /Successfully registered|already|reserved/, `NS SAREGISTER ${nick} ${password}`);
    }
    await step("log the steward in", /now logged in/, `NS IDENTIFY ${steward.nick} ${steward.password}`);

    const channels = [
      [LOBBY, "+ntC", `This channel is public. Start a line with "${doorman.nick}:" to ask the AI doorman.`, [doorman]],
      [BACKOFFICE, "+ntCis", "The agents report here.", [doorman, secretary]],
    ] as const;
    for (const [channel, modes, topic, agents] of channels) {
      await step(
        `register ${channel}`,
        /successfully registered|already registered/,
        `JOIN ${channel}`,
        `CS REGISTER ${channel}`,
      );
      await step(`set up ${channel}`, /^TOPIC /m, `MODE ${channel} ${modes}`, `TOPIC ${channel} :${topic}`);
      // A standing mode is also what admits an account to an invite-only channel.
      for (const grant of [`+o ${owner.nick}`, ...agents.map(({ nick }) => `+v ${nick}`)]) {
        await step(`grant ${grant} in ${channel}`, /Successfully set|No changes/, `CS AMODE ${channel} ${grant}`);
      }
    }
  });
}
