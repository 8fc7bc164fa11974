import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { Hopeless, waitFor } from "../../agent/runtime/time.ts";

export const KEYS = { enter: "\r", down: "\x1b[B", interrupt: "\x03", clearLine: "\x15" };

const PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

export interface Terminal {
  /** Waits for text that comes after what was last waited for, then types. */
  answer(shown: string, typed: string): Promise<void>;
  /** Every byte so far. */
  output(): string;
  status: Promise<number>;
}

/** Runs a program in a real pseudo-terminal, which Python has and Node has not. */
export function inTerminal(command: string[], env: NodeJS.ProcessEnv): Terminal {
  const sized = ["sh", "-c", 'stty cols 200 rows 50; exec "$@"', "sh", ...command];
  const child = spawn("python3", ["-c", PTY, ...sized], { env: { ...env, TERM: "xterm-256color" } });
  after(() => child.kill());
  let output = "";
  let seen = 0;
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    output += text;
  });
  const answer = async (shown: string, typed: string): Promise<void> => {
    await waitFor(shown, 180, () => {
      const screen = stripVTControlCharacters(output);
      const at = screen.indexOf(shown, seen);
      if (at < 0) throw new (child.exitCode === null ? Error : Hopeless)(screen);
      seen = at + shown.length;
    });
    child.stdin.write(typed);
  };
  return { answer, output: () => output, status: once(child, "close").then(([status]) => status) };
}
