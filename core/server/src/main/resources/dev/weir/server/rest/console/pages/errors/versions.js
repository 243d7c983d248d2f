import { h, tags, useMemo, useState } from "../../base/elements.js";
import { isContainer, parseContainer } from "../../base/json.js";
import { HexDump } from "../../parts/bytes.js";
import { Button, Choice, focusButton } from "../../parts/controls.js";
import { Card } from "../../parts/layout.js";
import { Tree } from "../../parts/tree.js";
import { absentFields, fieldMarker, fieldsOf } from "./fields.js";

const { div, footer, p, pre, span, textarea } = tags;

/** A record's original and its current value. With `onReplay`, either can be edited. */
export function Versions({ record, onReplay }) {
  const { original } = record;
  // A record that had only a current value keeps that as its original, once it is edited.
  const hasPayload = original?.format !== "current";
  return div(
    "versions",
    h(Payload, { title: "Original", payload: original, record, onReplay: hasPayload && onReplay }),
    original?.edit && h(Payload, { title: "Last edit", payload: original.edit, record, onReplay }),
    h(Current, { record, onReplay }),
  );
}

function Payload({ title, payload, record, onReplay }) {
  const [view, onChange] = useState("fields");
  const bytes = payload?.value;
  const fields = useMemo(() => fieldsOf(payload), [record]);
  const options = { fields: "Fields", text: "Text" };

  function contents() {
    if (!bytes) {
      return p("padded muted", "The record has no original value.");
    }
    if (fields && view === "fields") {
      return h(Tree, { value: fields, isMarked: fieldMarker(record.field) });
    }
    return bytes.base64 ? h(HexDump, bytes) : pre("tree text", bytes.text);
  }
  return h(
    Version,
    {
      title,
      tools: [
        payload && span("tag", payload.format),
        fields && h(Choice, { label: "View", options, value: view, onChange }),
      ],
      text: bytes?.text,
      bodyOf: (text) => JSON.stringify({ value: { text: withBreaksOf(bytes.text, text) } }),
      hint: "It goes through the whole pipeline.",
      onReplay,
    },
    contents(),
  );
}

function Current({ record, onReplay }) {
  const { current, stage } = record;
  const isObject = (value) => isContainer(value) && !Array.isArray(value);
  return h(
    Version,
    {
      title: "Current",
      tools: span("tag clip", `${record.current_edited ? "edited, " : ""}at ${stage}`),
      text: isObject(current) ? JSON.stringify(current, null, 2) : undefined,
      bodyOf: (text) => isObject(parseContainer(text)) && `{"current":${text}}`,
      hint: `It enters at ${stage}.`,
      onReplay,
    },
    current === null
      ? p(
          "padded muted",
          stage === "decode" ? "None: it could not be decoded." : "It was not kept.",
        )
      : h(Tree, {
          value: current,
          isMarked: fieldMarker(record.field),
          missing: absentFields(record),
        }),
  );
}

/** `bodyOf` makes the request's body of an edited `text`, or gives false if that is not valid. */
function Version({ title, tools, text, bodyOf, hint, onReplay, children }) {
  // Null once an edit is cancelled, so that the focus returns to the button that began it.
  const [draft, setDraft] = useState();
  if (draft == null) {
    const edit = { look: "small", icon: "edit", "aria-label": `Edit ${title.toLowerCase()}` };
    const canEdit = onReplay && text !== undefined;
    const button =
      canEdit &&
      h(
        Button,
        { ...edit, ref: draft === null ? focusButton : null, onClick: () => setDraft(text) },
        "Edit",
      );
    return h(Card, { title, tools: [tools, button] }, children);
  }
  const body = bodyOf(draft);
  return h(
    Card,
    { title, look: "editing" },
    textarea({
      ref: focus,
      value: draft,
      rows: Math.min(24, draft.split("\n").length),
      spellcheck: false,
      "aria-label": `${title}, edited`,
      "aria-invalid": !body,
      onInput: ({ target }) => setDraft(target.value),
    }),
    footer(
      "row",
      span({ class: "muted small", role: "status" }, body ? hint : "This is not a JSON object."),
      span("push"),
      h(Button, { onClick: () => setDraft(null) }, "Cancel"),
      h(Button, { look: "primary", disabled: !body, onClick: () => onReplay(body) }, "Replay edit"),
    ),
  );
}

/** A text area turns every line break into a line feed. This restores the original ones. */
function withBreaksOf(original, edited) {
  const BREAK = /\r\n|\r|\n/g;
  const [oldLines, lines] = [original, edited].map((text) => text.split(BREAK));
  const breaks = original.match(BREAK) ?? ["\n"];
  const breakAfter = (at) =>
    lines.length === oldLines.length
      ? breaks[at]
      : (breaks[oldLines.indexOf(lines[at])] ??
        breaks[oldLines.indexOf(lines[at + 1]) - 1] ??
        breaks[at] ??
        breaks.at(-1));
  return lines.map((line, at) => (at > 0 ? breakAfter(at - 1) : "") + line).join("");
}

const focus = (element) => element?.focus();
