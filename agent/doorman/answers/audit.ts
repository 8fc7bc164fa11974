import type { Turn } from "./turn.ts";

/** Starts the clock on a tool call or a hand-off. The function that it gives records the outcome. */
export function startAudit(turn: Turn, { name, input }: { name: string; input: unknown }): (outcome: string) => void {
  const started = performance.now();
  return (outcome) => {
    const ms = Math.round(performance.now() - started);
    turn.record({ kind: "tool", tool: name, text: JSON.stringify(input), outcome, ms });
  };
}
