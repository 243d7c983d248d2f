// The API's bytes: `{ text }` if they are plain UTF-8, and otherwise `{ base64 }`.

import { h, tags, useState } from "../base/elements.js";
import { plural } from "../base/format.js";
import { Button } from "./controls.js";

const { div, span } = tags;

const BYTES_AT_ONCE = 512;
const BYTES_IN_A_GROUP = 8;

const printable = (binary) => binary.replace(/[^ -~]/g, "·");

const hex = (number, digits) => number.toString(16).padStart(digits, "0");

/** The bytes as one line, in which any text inside binary data stays readable. */
export const bytesAsText = (bytes) => bytes && (bytes.text ?? printable(atob(bytes.base64)));

/** Offsets, hexadecimal and text. */
export function HexDump({ base64 }) {
  const [limit, setLimit] = useState(BYTES_AT_ONCE);
  const binary = atob(base64);
  const groups = binary.slice(0, limit).match(new RegExp(`.{1,${BYTES_IN_A_GROUP}}`, "gs")) ?? [];
  return div(
    "tree",
    groups.map((group, at) =>
      div(
        "line dump",
        span("name", hex(at * BYTES_IN_A_GROUP, 4)),
        span(null, Array.from(group, (byte) => hex(byte.charCodeAt(0), 2)).join(" ")),
        span("literal-string", printable(group)),
      ),
    ),
    binary.length > limit &&
      h(
        Button,
        { look: "small", onClick: () => setLimit(limit * 4) },
        `Show more of ${plural(binary.length, "byte")}`,
      ),
  );
}
