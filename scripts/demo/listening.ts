import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";

/** Gives the port, which matters when 0 asked for a free one. */
export async function listen(server: Server, port: number, host = "127.0.0.1"): Promise<number> {
  await once(server.listen(port, host), "listening");
  return (server.address() as AddressInfo).port;
}

/**
 * Another program binds the port only a moment later. So ports come from below the range that the kernel hands out,
 * and each process starts at a place of its own.
 */
const PORTS = { first: 10_000, count: 22_000 };
let cursor = process.pid * 137;

/** A loopback port that another program can take: this one, or any if it is 0. */
export async function freePort(port = 0): Promise<number> {
  const server = createServer();
  try {
    const free = await listen(server, port || PORTS.first + (cursor++ % PORTS.count));
    await once(server.close(), "close");
    return free;
  } catch (error) {
    if (port === 0 && (error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort();
    throw error;
  }
}
