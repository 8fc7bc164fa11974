import { dollars, type Nanos } from "../../agent/secretary/gateway/prices.ts";
import type { Day } from "../../agent/secretary/owner/activity.ts";
import { type Html, html } from "../../web/html.ts";

const [TOP, HEIGHT] = [24, 120];

/** A bar for each day, under a line at the cap. Widths are percentages, so that its text keeps its size on a phone. */
export function spendPlot(days: Day[], cap: Nanos): Html {
  const most = Math.max(cap, ...days.map(({ spent }) => spent)) || 1e9;
  const y = (amount: Nanos): number => Math.round(TOP + HEIGHT * (1 - amount / most));
  const share = (count: number): string => `${((100 * count) / days.length).toFixed(2)}%`;
  const bars = days.map(({ day, spent }, index) => {
    // A day with any spend at all must show.
    const height = spent > 0 ? Math.max(2, y(0) - y(spent)) : 0;
    return html`<rect class="${cap > 0 && spent >= cap * 0.8 ? "high" : "low"}" x="${share(index + 0.15)}" y="${y(0) - height}" width="${share(0.7)}" height="${height}"><title>${day}: ${dollars(spent)}</title></rect>`;
  });
  return html`<svg width="100%" height="${y(0) + 28}" role="img" aria-label="Spend for each day, against the cap of ${dollars(cap)}">
${bars}<line class="axis" x2="100%" y1="${y(0)}" y2="${y(0)}"/>
<line class="cap" x2="100%" y1="${y(cap)}" y2="${y(cap)}"/><text y="${y(cap) - 8}">daily cap ${dollars(cap)}</text>
<text y="${y(0) + 20}">${days[0]?.day}</text><text x="100%" y="${y(0) + 20}" text-anchor="end">${days.at(-1)?.day}</text>
</svg>`;
}
