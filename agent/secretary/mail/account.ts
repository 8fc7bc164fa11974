export interface Server {
  host: string;
  port: number;
  username: string;
  password: string;
  /** TLS from the first byte, as on 993, or after STARTTLS, as on 587. Either way it is required and verified. */
  tls: "implicit" | "starttls";
}

export type MailAccess =
  { folder: string; owner: string } | { smtp: Server; imap?: Server; from: string; owner: string };

/** Only a server on this machine may do without TLS. One that offers it is still verified. */
export function isLoopback(host: string): boolean {
  return ["localhost", "127.0.0.1", "::1"].includes(host);
}
