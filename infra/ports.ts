export const PORTS = {
  acme: 80,
  https: 443,
  ircTls: 6697,
  /** Plain text, on loopback and the tailnet only. */
  irc: 6667,
  /** Ergo's WebSocket listener, on loopback behind nginx. */
  socket: 8067,
  secretary: 8787,
} as const;
