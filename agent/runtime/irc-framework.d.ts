declare module "irc-framework" {
  import { EventEmitter } from "node:events";

  export interface Line {
    tags: Record<string, string>;
    nick: string;
    ident: string;
    hostname: string;
    command: string;
    params: string[];
  }

  export function ircLineParser(line: string): Line;

  export class Message {
    constructor(command: string, ...params: string[]);
    tags: Record<string, string>;
    to1459(): string;
  }

  export class Client extends EventEmitter {
    connect(options: Record<string, unknown>): void;
    requestCap(name: string): void;
    raw(line: string): void;
    connection: { end(data?: string, hadError?: boolean): void };
  }
}
