import { classes, h, tags, useState } from "../base/elements.js";
import { whole } from "../base/format.js";
import { isContainer } from "../base/json.js";
import { Button } from "./controls.js";

const { div, mark, span } = tags;

const LINES_AT_ONCE = 300;

/** A value with one field to a line. `isMarked` is given each path, as a list of names. */
export function Tree({ value, isMarked, missing = [] }) {
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  const lines = isContainer(value) ? [...linesOf(value, [])] : [{ path: [], value }];
  const marked = lines.map(({ path }) => isMarked(path));
  // A marked line is shown however far down it is.
  const firstMarked = marked.indexOf(true);
  const shown = lines.flatMap((line, at) =>
    at < limit || at === firstMarked ? [treeLine(line, marked[at])] : [],
  );
  return div(
    "tree",
    shown,
    missing.map((name) => div("line failing", span("name", name), mark(null, "absent"))),
    lines.length > limit &&
      h(
        Button,
        { look: "small", onClick: () => setLimit(limit * 4) },
        `Show more of ${whole(lines.length)} lines`,
      ),
  );
}

function* linesOf(container, outer) {
  for (const [name, value] of Object.entries(container)) {
    const path = [...outer, name];
    yield { path, value };
    if (isContainer(value)) {
      yield* linesOf(value, path);
    }
  }
}

function treeLine({ path, value }, isFailing) {
  const text = isContainer(value) ? span("outline", outline(value)) : literal(value);
  return div(
    { class: classes("line", isFailing && "failing"), style: { "--depth": path.length - 1 } },
    span("name", path.at(-1)),
    isFailing ? mark(null, text) : text,
  );
}

function outline(container) {
  const size = Object.keys(container).length;
  return Array.isArray(container) ? `[${size}]` : `{${size}}`;
}

/** A value as JSON, so that "1" differs from 1, and spaces and control characters show. */
export function literal(value) {
  const kind = value === null ? "null" : JSON.isRawJSON(value) ? "number" : typeof value;
  return span(`literal-${kind}`, JSON.stringify(value));
}
