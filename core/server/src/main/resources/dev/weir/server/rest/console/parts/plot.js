import { tags, useLayoutEffect, useRef } from "../base/elements.js";
import { clockTime, compact } from "../base/format.js";
import { useStore } from "../base/store.js";
import { theme } from "../base/theme.js";

const { div, polyline, svg } = tags;

const HEIGHT = 150;

/** `lines` have a `label`, the name of a `color` of the theme, and a value for each of `times`. */
export function Plot({ label, times, lines, unit = "" }) {
  const element = useRef();
  const plot = useRef();
  const colors = useStore(theme);
  const data = [times.map((millis) => millis / 1000), ...lines.map((line) => line.values)];

  useLayoutEffect(() => {
    const box = element.current;
    const chart = new globalThis.uPlot(options(box, lines, unit), data, box);
    const resizing = new ResizeObserver(() => chart.setSize(sizeOf(box)));
    resizing.observe(box);
    plot.current = chart;
    return () => {
      resizing.disconnect();
      chart.destroy();
    };
  }, [colors, lines[0].label]);

  useLayoutEffect(() => void plot.current.setData(data), [times]);

  return div({ ref: element, class: "plot", role: "img", "aria-label": label });
}

const sizeOf = (box) => ({ width: box.clientWidth, height: HEIGHT });

function options(box, lines, unit) {
  const style = getComputedStyle(box);
  const color = (name) => style.getPropertyValue(`--${name}`);
  const amount = (value) => (value == null ? "–" : compact(value) + unit);
  const axis = {
    stroke: color("muted"),
    font: `11px ${style.fontFamily}`,
    ticks: { show: false },
    grid: { stroke: color("line"), width: 1 },
  };
  return {
    ...sizeOf(box),
    padding: [8, 8, 0, 0],
    cursor: { y: false, drag: { x: false }, sync: { key: "pipeline" } },
    scales: { y: { range: (_, __, max) => [0, Math.max(1, max * 1.1)] } },
    axes: [
      { ...axis, grid: { show: false }, size: 26, space: 100, values: timeLabels },
      { ...axis, size: 48, space: 32, values: (_, ticks) => ticks.map(amount) },
    ],
    series: [
      { label: "At", value: (chart, time) => timeLabel(time ?? chart.data[0].at(-1)) },
      ...lines.map((line) => ({
        label: line.label,
        stroke: color(line.color),
        fill: `${color(line.color)}18`,
        width: 1.5,
        points: { show: false },
        value: (chart, _, series, at) => amount(chart.data[series]?.at(at ?? -1)),
      })),
    ],
  };
}

const timeLabel = (seconds) => (seconds ? clockTime(seconds * 1000) : "–");

const timeLabels = (_, ticks) => ticks.map(timeLabel);

/** A small plot of the last minute, without axes. */
export function sparkline(values) {
  const top = Math.max(1, ...values);
  const points = values.map((value, at) => [60 - values.length + at, 19 - (18 * value) / top]);
  return svg(
    { class: "sparkline", viewBox: "0 0 60 20", preserveAspectRatio: "none", "aria-hidden": true },
    polyline({ points: points.join(" ") }),
  );
}
