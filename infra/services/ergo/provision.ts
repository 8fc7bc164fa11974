import { connect } from "node:net";
import { BACKOFFICE, LOBBY } from "../../../agent/protocol/chat.ts";
import type { Accounts } from "./config.ts";
import { visit } from "./session.ts";

interface Channel {
  channel: string;
  modes: string;
  topic: string;
  grants: string[];
}

const WHAT = "The front door of a developer's portfolio.";

function open(doorman: string): Channel {
  const topic = `${WHAT} This channel is public: all who are here can read it. Start a line with "${doorman}:" to ask the AI doorman.`;
  return { channel: LOBBY, modes: `+ntC-isuUh ${doorman}`, topic, grants: [`+v ${doorman}`] };
}

/** +u hides who is there. +U passes what visitors say only to half-operators and above. */
function quiet(doorman: string): Channel {
  const topic = `${WHAT} This channel is public, but quiet today: visitors do not see each other. Ask here, and the AI doorman answers in private.`;
  return { channel: LOBBY, modes: "+ntCuU-is", topic, grants: [`+h ${doorman}`] };
}

/** Registers the accounts and the two channels, which Ergo can only be told over IRC. Safe to repeat. */
export function provision(port: number, accounts: Accounts, quietLobby = false): Promise<void> {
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
      quietLobby ? quiet(doorman.nick) : open(doorman.nick),
      {
        channel: BACKOFFICE,
        modes: "+ntCis",
        topic: "The agents report here.",
        grants: [doorman, secretary].map(({ nick }) => `+v ${nick}`),
      },
    ];
    for (const { channel, modes, topic, grants } of channels) {
      await step(
        `register ${channel}`,
        /successfully registered|already registered/,
        `JOIN ${channel}`,
        `CS REGISTER ${channel}`,
      );
      await step(`set up ${channel}`, /^TOPIC /m, `MODE ${channel} ${modes}`, `TOPIC ${channel} :${topic}`);
      // A standing mode is also what admits an account to an invite-only channel.
      for (const grant of [`+o ${owner.nick}`, ...grants]) {
        await step(`grant ${grant} in ${channel}`, /Successfully set|No changes/, `CS AMODE ${channel} ${grant}`);
      }
    }
  });
}
