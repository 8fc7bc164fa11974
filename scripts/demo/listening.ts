import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";

/** Gives the port, which matters when 0 asked for a free one. */
export async function listen(server: Server, port: number, host = "127.0.0.1"): Promise<number> {
  await once(server.listen(port, host), "listening");
  return (server.address() as AddressInfo).port;
}

/** A loopback port that another program can take: this one, or any if it is 0. */
export async function freePort(port = 0): Promise<number> {
  const server = createServer();
  const free = await listen(server, port);
  await once(server.close(), "close");
  return free;
}
