import type { Day } from "../../agent/secretary/activity/activity.ts";
import { dollars, type Nanos } from "../../agent/secretary/gateway/prices.ts";
import { type Html, html } from "../../web/html.ts";

const AREA = { left: 52, top: 24, width: 700, height: 190 };
const DATES = 6;

/** A bar for each day, under a line at the cap. The table beside it has the same figures. */
export function spendPlot(days: Day[], cap: Nanos): Html {
  const most = Math.max(cap, ...days.map(({ spent }) => spent)) || 1e9;
  const step = AREA.width / days.length;
  const y = (amount: Nanos): number => Math.round(AREA.top + AREA.height * (1 - amount / most));
  const x = (index: number): number => AREA.left + step * index;
  const right = AREA.left + AREA.width;

  const grid = [0, most / 2, most].map(
    (amount) =>
      html`<path class="grid" d="M${AREA.left} ${y(amount)}H${right}"/><text x="${AREA.left - 8}" y="${y(amount) + 4}" text-anchor="end">${dollars(amount)}</text>`,
  );
  const bars = days.map(({ day, spent }, index) => {
    // A day with any spend at all must show.
    const height = spent > 0 ? Math.max(2, y(0) - y(spent)) : 0;
    return html`<rect class="${cap > 0 && spent >= cap * 0.8 ? "high" : "bar"}" x="${(x(index) + step * 0.15).toFixed(1)}" y="${y(0) - height}" width="${(step * 0.7).toFixed(1)}" height="${height}"><title>${day}: ${dollars(spent)}</title></rect>`;
  });
  const dates = days.map(({ day }, index) => {
    if ((days.length - 1 - index) % Math.ceil(days.length / DATES) !== 0) return "";
    const name = new Date(day).toUTCString().slice(5, 11).replace(/^0/, "");
    return html`<text x="${(x(index) + step / 2).toFixed(1)}" y="${y(0) + 20}" text-anchor="middle">${name}</text>`;
  });
  return html`<svg viewBox="0 0 772 244" role="img" aria-label="Spend for each day, against the cap of ${dollars(cap)}">
${grid}${bars}${dates}
<path class="cap" d="M${AREA.left} ${y(cap)}H${right}"/><text x="${right}" y="${y(cap) - 8}" text-anchor="end">daily cap</text>
</svg>`;
}
