import { classes, h, tags, useState } from "../../base/elements.js";
import { isSame } from "../../base/json.js";
import { refresh, useResource } from "../../base/resource.js";
import { pathOf } from "../../base/router.js";
import { Button, Choice } from "../../parts/controls.js";
import { headlineOf } from "../../parts/explanation.js";
import { Failure, notice, whenLoaded } from "../../parts/failure.js";
import { Card, empty } from "../../parts/layout.js";
import { badge } from "../../parts/status.js";
import { literal } from "../../parts/tree.js";

const { code, del, div, ins, li, p, span, table, tbody, td, th, thead, tr, ul } = tags;

const MAX_ROWS = 100;

export function Preview({ pipeline }) {
  const [limit, onChange] = useState("5");
  const preview = useResource(pathOf(pipeline.name, "preview", { limit }), { exact: true });
  const options = { 5: "5", 20: "20", 100: "100" };
  return [
    div(
      "row",
      p("muted", "The source's first records after each step. Nothing is written or committed."),
      span("push"),
      h(Choice, { label: "Records", options, value: limit, onChange }),
      h(Button, { icon: "replay", onClick: refresh }, "Read again"),
    ),
    div(
      { class: "stack", "aria-busy": preview.isStale },
      whenLoaded(preview, (data) => stageCards(data, pipeline)),
    ),
  ];
}

function stageCards({ stages, failure }, pipeline) {
  const isSink = (name) => pipeline.stages.some((s) => s.name === name && s.kind === "sink");
  const inputsOf = (at) => stages.slice(0, at).findLast(({ stage }) => !isSink(stage))?.records;
  const hasRead = stages.some(({ records, failed }) => records.length + failed.length > 0);
  return [
    failure && h(Failure, { failure }),
    hasRead && stages.map((stage, at) => stageCard(stage, inputsOf(at))),
    !hasRead &&
      !failure &&
      div("card", empty("file", "No records", "The source has none to show.")),
  ];
}

function stageCard(stage, inputs) {
  const { records, filtered, failed, unseen_fields } = stage;
  const tools = [
    badge("good", `${records.length} out`),
    filtered.length > 0 && badge("idle", `${filtered.length} filtered`),
    failed.length > 0 && badge("bad", `${failed.length} failed`),
  ];
  return h(
    Card,
    { title: stage.stage, tools },
    unseen_fields.map(({ field, nearest }) =>
      notice("warn", `No record has the field ${field}.`, nearest && ` The nearest is ${nearest}.`),
    ),
    records.length + filtered.length > 0 && recordTable(stage, inputs),
    failed.length > 0 && ul("failed", failed.map(failedItem)),
  );
}

/** The input record of each output record. Unknown unless the step maps one to one. */
function originsOf({ records, filtered, failed }, inputs) {
  const left = [...inputs];
  for (const gone of [...filtered, ...failed.map(({ record }) => record)]) {
    // Of equal records, dedupe drops the later one.
    const at = left.findLastIndex((input) => isSame(input, gone));
    left.splice(at, at < 0 ? 0 : 1);
  }
  return left.length === records.length ? left : [];
}

const namesIn = (records) => new Set(records.flatMap(Object.keys));

function recordTable(stage, inputs) {
  const origins = inputs ? originsOf(stage, inputs) : [];
  const after = namesIn(stage.records.length > 0 ? stage.records : stage.filtered);
  const before = inputs ? namesIn(origins.length > 0 ? origins : inputs) : after;
  const names = [...new Set([...after, ...before])];
  const title = (name) => (after.has(name) ? (before.has(name) ? span : ins) : del)(null, name);
  const row = (record, origin, look) =>
    tr(
      look,
      names.map((name) => cell(name, record, origin, !before.has(name))),
    );
  return div(
    { class: "scroll", tabindex: 0 },
    table(
      "sample",
      thead(
        null,
        tr(
          null,
          names.map((name) => th(null, title(name))),
        ),
      ),
      tbody(
        null,
        stage.records.slice(0, MAX_ROWS).map((record, at) => row(record, origins[at])),
        stage.filtered.slice(0, MAX_ROWS).map((record) => row(record, record, "filtered")),
      ),
    ),
  );
}

function cell(name, record, origin, isNewField) {
  const valueIn = (row) => (row && Object.hasOwn(row, name) ? row[name] : undefined);
  const [was, is] = [valueIn(origin), valueIn(record)];
  const hasChanged = isNewField || (origin && !isSame(was, is));
  return td(
    classes(hasChanged && "changed"),
    hasChanged && was !== undefined && del(null, literal(was)),
    is !== undefined && (hasChanged ? ins(null, literal(is)) : literal(is)),
  );
}

const failedItem = ({ code: errorCode, explanation, line, record }) =>
  li(
    null,
    p("row", span(null, line && `Line ${line}: `, headlineOf(explanation)), code("tag", errorCode)),
    record && div("mono muted clip", JSON.stringify(record)),
  );
