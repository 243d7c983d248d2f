import { h, tags } from "../base/elements.js";
import { brief, compact, fileName, lag, plural, short } from "../base/format.js";
import { linkTo, useTitle } from "../base/router.js";
import { Failure, whenLoaded } from "../parts/failure.js";
import { Card, empty, figures } from "../parts/layout.js";
import { sparkline } from "../parts/plot.js";
import {
  byUrgency,
  errorCount,
  isInTrouble,
  isLive,
  Since,
  statusBadge,
  Trouble,
} from "../parts/status.js";

const { a, code, div, h1, span, table, tbody, td, th, thead, tr } = tags;

export function Overview({ overview }) {
  useTitle("Overview");
  return div("page stack", h1(null, "Overview"), whenLoaded(overview, contents));
}

function contents({ pipelines, invalid_files }) {
  const unloaded = invalid_files.filter((file) => file.pipeline === null);
  return [
    pipelines.length > 0 && totals(pipelines, unloaded),
    pipelines.length > 0 ? pipelineTable(pipelines) : noPipelines(),
    unloaded.length > 0 &&
      h(
        Card,
        { title: "Files that cannot be loaded" },
        div(
          "stack tight padded",
          unloaded.map(({ file, problems }) =>
            problems.map((failure) => h(Failure, { failure, lead: `${fileName(file)}: ` })),
          ),
        ),
      ),
  ];
}

const noPipelines = () =>
  div(
    "card",
    empty(
      "file",
      "No pipelines yet",
      "Put a pipeline file into the served folder, and it starts by itself. ",
      code(null, "weir init"),
      " writes one.",
    ),
  );

function totals(pipelines, unloaded) {
  const sum = (amount) => pipelines.reduce((total, pipeline) => total + amount(pipeline), 0);
  const troubled = sum(isInTrouble) + unloaded.length;
  const errors = sum(errorCount);
  return figures(
    {
      label: "Need attention",
      value: troubled,
      note: troubled > 0 ? "outages and failures" : "all is well",
      tone: troubled > 0 ? "bad" : "good",
    },
    {
      label: "Running",
      value: sum(({ status }) => status === "running"),
      note: `of ${plural(pipelines.length, "pipeline")}`,
    },
    { label: "Written", value: compact(sum(({ rate }) => rate.written)), note: "rows a second" },
    {
      label: "Error records",
      value: short(errors),
      note: `${compact(sum(({ rate }) => rate.errors))} new a second`,
      tone: errors > 0 ? "warn" : null,
    },
  );
}

const pipelineTable = (pipelines) =>
  div(
    "card",
    table(
      { class: "pipelines", "aria-label": "Pipelines" },
      thead(
        null,
        tr(
          null,
          th(null, "Pipeline"),
          th(null, "Status"),
          th("wide-only", "Last minute"),
          ["Read/s", "Lag", "Errors"].map((title) => th("number", title)),
        ),
      ),
      byUrgency(pipelines).map(pipelineRows),
    ),
  );

function pipelineRows(pipeline) {
  const { name } = pipeline;
  const errors = errorCount(pipeline);
  const amount = (label, content) => td({ class: "number", "data-label": label }, content);
  return tbody(
    { key: name },
    tr(
      "linked",
      th(
        { scope: "row" },
        a({ class: "covering", href: linkTo(name) }, name),
        div("muted small clip", brief(pipeline.source)),
      ),
      td(
        null,
        statusBadge(pipeline.status),
        span("muted small age", h(Since, { time: pipeline.since })),
      ),
      td("wide-only", sparkline(pipeline.trend)),
      amount("Read/s", isLive(pipeline) ? compact(pipeline.rate.read) : "–"),
      amount("Lag", isLive(pipeline) ? lag(pipeline.lag) : "–"),
      amount(
        "Errors",
        errors > 0 ? a({ class: "count", href: linkTo(name, "errors") }, short(errors)) : "0",
      ),
    ),
    isInTrouble(pipeline) &&
      tr("trouble", td({ colspan: 6 }, div("stack tight", h(Trouble, { pipeline })))),
  );
}
