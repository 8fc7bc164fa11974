/** All that init says and asks. Without a terminal it prints plain lines, and a question is an error. */
import * as prompts from "@clack/prompts";
import { explain } from "../../agent/runtime/program.ts";

/** Turns what was typed into a value, or throws what is wrong with it. */
export type Parser<T> = (typed: string) => T;

function validator(parse: Parser<unknown>): (typed: string | undefined) => string | undefined {
  return (typed = "") => {
    try {
      parse(typed);
      return undefined;
    } catch (error) {
      return explain(error);
    }
  };
}

export class Conversation {
  readonly interactive: boolean;

  constructor(interactive: boolean) {
    this.interactive = interactive;
    if (interactive) prompts.intro("doorman init. Each answer is saved at once, so Ctrl-C loses nothing.");
  }

  say(text: string): void {
    (this.interactive ? prompts.log.info : console.log)(text);
  }

  warn(text: string): void {
    (this.interactive ? prompts.log.warn : console.error)(text);
  }

  end(text: string): void {
    (this.interactive ? prompts.outro : console.log)(text);
  }

  async line<T>(message: string, parse: Parser<T>, initialValue = ""): Promise<T> {
    return parse(await this.#ask(message, () => prompts.text({ message, initialValue, validate: validator(parse) })));
  }

  async secret<T>(message: string, parse: Parser<T>): Promise<T> {
    const options = { message, validate: validator(parse), clearOnError: true };
    return parse(await this.#ask(message, () => prompts.password(options)));
  }

  /** `choices` holds a label for each value. The first is the default. */
  choose<T extends string>(message: string, choices: Partial<Record<T, string>>): Promise<T> {
    const options = Object.entries(choices).map(([value, label]) => ({ value, label: String(label) }));
    return this.#ask(message, () => prompts.select({ message, options })) as Promise<T>;
  }

  confirm(message: string, initialValue = true): Promise<boolean> {
    return this.#ask(message, () => prompts.confirm({ message, initialValue }));
  }

  async #ask<T>(message: string, prompt: () => Promise<T>): Promise<Exclude<T, symbol>> {
    if (!this.interactive) throw new Error(`init has to ask: ${message} Run it in a terminal.`);
    const answer = await prompt();
    if (!prompts.isCancel(answer)) return answer as Exclude<T, symbol>;
    prompts.cancel("Stopped. Run `doorman init` again to go on from here.");
    process.exit(130);
  }
}
