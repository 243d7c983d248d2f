import { tags } from "../base/elements.js";

const { path, svg } = tags;

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";
const PATHS = {
  alert: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
  back: "M10 3.5 5.5 8l4.5 4.5",
  check: `${RING}M5.3 8.2 7.2 10l3.5-3.8`,
  edit: "m10.5 2.5 3 3-8 8h-3v-3z",
  file: "M9 1.75H3.5v12.5h9V5.25zM9 1.75v3.5h3.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  grid: "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
  leave: "M6.5 2.5h-4v11h4M6.5 8h7M11 5.2 13.8 8 11 10.8",
  moon: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  replay: "M2.5 2.5V6H6M2.8 6a5.6 5.6 0 1 1-.1 3.8",
  start: "M4.5 2.8v10.4L13 8z",
  stop: "M3.75 3.75h8.5v8.5h-8.5z",
  sun: "M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  trash: "M2.5 4.25h11M6 4.25V2.25h4v2M4 4.25l.6 9.5h6.8l.6-9.5",
};

export const icon = (name) =>
  svg({ class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, path({ d: PATHS[name] }));
