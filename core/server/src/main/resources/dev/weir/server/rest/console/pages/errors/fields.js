// Finds an error record's failing field in its original and its current value.

import { isContainer, parseContainer } from "../../base/json.js";

/** Names bind as in pipelines: whatever their case, `_`, `-` and spaces, but for a leading `_`. */
const bound = (name) =>
  name
    .toLowerCase()
    .replace(/(^|\.)_+|[_\- ]/g, (match, start) => (start === undefined ? "" : match));

/** A record's `field` is one path, or several with commas. */
const pathsIn = (field) => (field ? [field, ...field.split(", ")].map(bound) : []);

/** Tells whether a path is the failing field's, which may leave out places in lists. */
export function fieldMarker(field) {
  const failing = pathsIn(field);
  return (path) =>
    [path, path.filter((name) => !/^\d+$/.test(name))].some((names) =>
      failing.includes(bound(names.join("."))),
    );
}

/** The required fields that the current value lacks. */
export function absentFields({ code, field, current }) {
  if (code !== "record.field.missing" || !field || !isContainer(current)) {
    return [];
  }
  const present = Object.keys(current).map(bound);
  return field.split(", ").filter((name) => !present.includes(bound(name.split(".")[0])));
}

/** The fields of an original in JSON or CSV. Undefined if it is neither, or is not well formed. */
export function fieldsOf(original) {
  const text = original?.value?.text;
  if (text === undefined) {
    return undefined;
  }
  const { header, delimiter } = original.decoding;
  if (!header || !delimiter) {
    return parseContainer(text);
  }
  const [names, cells] = [header, text].map((line) => cellsOf(line, delimiter));
  return new Set(names).size === cells.length
    ? Object.fromEntries(names.map((name, at) => [name, cells[at]]))
    : undefined;
}

function cellsOf(line, delimiter) {
  const cells = [""];
  // Splitting at the quoted parts leaves them at the odd places.
  line.split(/"((?:[^"]|"")*)"/).forEach((part, at) => {
    const [first, ...others] = at % 2 ? [part.replaceAll('""', '"')] : part.split(delimiter);
    cells.push(cells.pop() + first, ...others);
  });
  return cells;
}
