import { connect } from "node:net";

const PATIENCE_MS = 10_000;

/** Those of the ports that accept a connection from the given address. */
export async function answering(host: string, ports: number[], localAddress: string): Promise<number[]> {
  const attempt = (port: number): Promise<number[]> =>
    new Promise((resolve) => {
      const socket = connect({ host, port, localAddress, timeout: PATIENCE_MS });
      const end = (result: number[]) => (): void => {
        socket.destroy();
        resolve(result);
      };
      socket
        .on("connect", end([port]))
        .on("timeout", end([]))
        .on("error", end([]));
    });
  return (await Promise.all([...new Set(ports)].map(attempt))).flat().sort((a, b) => a - b);
}
