import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { byColour } from "../design/palette";
import { type Size, WHOLE } from "./chart/camera";
import { Drawing } from "./chart/Drawing";
import { type Chart, textWidth } from "./chart/picture";
import type { Category } from "./exhibits";
import { PRINTED, printedRadius } from "./shapes";

const LEGEND_COLUMN = 260;
const LEGEND_LINE = 22;

/** A sheet on which every tip has its title. */
export function sheetFor(layout: string, tips: number, titles: string[]): Size {
  const room = titles.reduce((most, title) => Math.max(most, textWidth(`${title} (synthetic)`, "title")), 300) + 40;
  const side = Math.ceil(2 * (printedRadius(tips) + room));
  return layout === "radial"
    ? { width: side, height: side }
    : { width: Math.ceil(PRINTED.width + room), height: Math.max(300, tips * PRINTED.pitch + 90) };
}

/** Saves the whole of a chart, with its title and legend, as a file that needs nothing else. */
export function downloadSvg(chart: Chart, title: string, categories: Category[], name: string) {
  const { width, height } = chart.size;
  const legend = byColour(categories);
  const column = Math.max(LEGEND_COLUMN, ...legend.map(({ label }) => textWidth(label, "title") + 30));
  const columns = Math.max(1, Math.floor((width - 24) / column));
  const top = 64 + Math.ceil(legend.length / columns) * LEGEND_LINE;
  const holder = document.createElement("div");
  const root = createRoot(holder);
  flushSync(() =>
    root.render(
      <svg width={width} height={top + height} viewBox={`0 0 ${width} ${top + height}`} fill="var(--ink)">
        <title>{title}</title>
        <rect width={width} height={top + height} fill="var(--paper)" />
        <text x={24} y={36} fontFamily="var(--serif)" fontSize={17}>
          {title}
        </text>
        {legend.map(({ label, colour }, index) => {
          const [x, y] = [30 + (index % columns) * column, 62 + Math.floor(index / columns) * LEGEND_LINE];
          return (
            <g key={`${x} ${y}`} transform={`translate(${x} ${y})`}>
              <circle r={5} fill={colour} />
              <text x={12} dy="0.35em" fontFamily="var(--sans)" fontSize={12}>
                {label}
              </text>
            </g>
          );
        })}
        <g transform={`translate(0 ${top})`}>
          <Drawing picture={chart.draw(WHOLE, [])} />
        </g>
      </svg>,
    ),
  );
  const theme = getComputedStyle(document.documentElement);
  for (const { attributes } of holder.querySelectorAll("*")) {
    for (const attribute of attributes) {
      if (attribute.value.startsWith("var(")) attribute.value = theme.getPropertyValue(attribute.value.slice(4, -1));
    }
  }
  const file = new Blob([new XMLSerializer().serializeToString(holder.children[0])], { type: "image/svg+xml" });
  root.unmount();
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
