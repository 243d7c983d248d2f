import { classes, tags } from "../base/elements.js";
import { icon } from "./icon.js";

const { dd, div, dl, dt, h2, header, p, section } = tags;

/** `tools` are shown beside the title. */
export function Card({ title, tools, look, children }) {
  return section(
    { class: classes("card", look), "aria-label": title },
    header("row", h2(null, title), div("row push", tools)),
    children,
  );
}

/** Large figures, each `{ label, value, note, tone }`. */
export const figures = (...items) =>
  dl(
    "figures",
    items.map(({ label, value, note, tone }) =>
      div(tone, dt(null, label), dd("figure", value), dd("note", note)),
    ),
  );

/** Names and values. Those without a value are left out. */
export const facts = (entries) =>
  dl(
    "facts",
    entries
      .filter(([, value]) => value != null)
      .map(([name, value]) => div(null, dt(null, name), dd(null, value))),
  );

export const empty = (iconName, title, ...text) =>
  div("empty", icon(iconName), h2(null, title), p(null, ...text));

export const loading = () =>
  div({ class: "loading", role: "status", "aria-label": "Loading" }, div(), div(), div());
