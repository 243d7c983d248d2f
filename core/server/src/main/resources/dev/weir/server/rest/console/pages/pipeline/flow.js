import { classes, tags } from "../../base/elements.js";
import { brief, short, whole } from "../../base/format.js";
import { linkTo } from "../../base/router.js";

const { a, dd, div, dl, dt, h3, li, ol, section, span, ul } = tags;

/** The stages from top to bottom. Several sinks branch off the last one. */
export function Flow({ pipeline }) {
  const sinks = pipeline.stages.filter(({ kind }) => kind === "sink");
  const isBranching = sinks.length > 1;
  const line = pipeline.stages.filter((stage) => !(isBranching && sinks.includes(stage)));
  const node = (stage) => stageNode(stage, pipeline);
  return section(
    { class: classes("flow", pipeline.rate.read > 0 && "moving"), "aria-label": "Stages" },
    ol(
      null,
      li(
        classes("card node", stageAtFault(pipeline) === "source" && "at-fault"),
        nodeTitle("source", pipeline.source),
      ),
      line.map(node),
    ),
    isBranching && ul(null, sinks.map(node)),
  );
}

function stageAtFault({ retry, cause }) {
  return retry?.stage ?? cause?.fields.sink ?? cause?.fields.stage;
}

const nodeTitle = (name, description) =>
  div(
    "row nowrap",
    h3(null, name),
    description && span({ class: "tag push clip", title: description }, brief(description)),
  );

function stageNode({ name, description, counts }, pipeline) {
  const errors = linkTo(pipeline.name, "errors", { stage: name });
  const count = (label, value, href) =>
    div(
      value === 0 ? "zero" : null,
      dt(null, label),
      dd({ title: whole(value) }, href && value > 0 ? a({ href }, short(value)) : short(value)),
    );
  const share = (tone, value) => value > 0 && span({ class: tone, style: { flexGrow: value } });
  return li(
    {
      key: name,
      class: classes("card node", stageAtFault(pipeline) === name && "at-fault"),
      "aria-label": name,
    },
    nodeTitle(name, description),
    dl(
      null,
      count("In", counts.in),
      count("Out", counts.emitted || counts.passed),
      count("Filtered", counts.filtered),
      count("Skipped", counts.skipped),
      count("To error", counts.sent_to_error, errors),
    ),
    div(
      "shares",
      share("good", counts.passed),
      share("idle", counts.filtered),
      share("warn", counts.skipped),
      share("bad", counts.sent_to_error),
    ),
  );
}
