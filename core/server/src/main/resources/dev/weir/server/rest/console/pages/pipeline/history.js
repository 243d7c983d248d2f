import { now } from "../../base/api.js";
import { h, tags } from "../../base/elements.js";
import { dateTime, duration, whole } from "../../base/format.js";
import { useResource } from "../../base/resource.js";
import { pathOf } from "../../base/router.js";
import { whenLoaded } from "../../parts/failure.js";
import { Card, empty } from "../../parts/layout.js";
import { badge, statusBadge, toneOf } from "../../parts/status.js";

const { code, div, li, ol, p, span, time } = tags;

export function History({ pipeline }) {
  return whenLoaded(useResource(pathOf(pipeline.name, "history"), { every: 5000 }), ({ runs }) =>
    runs.length === 0
      ? div("card", empty("start", "No runs yet", "Runs and their changes of status appear here."))
      : [timeline(runs), runs.map(runCard)],
  );
}

/** Each change of a run, with the times between which its status held. */
function spansOf({ changes, ended, interrupted }) {
  const times = changes.map((change) => Date.parse(change.time));
  const end = ended || interrupted ? times.at(-1) : now();
  return changes.map((change, at) => ({ ...change, from: times[at], to: times[at + 1] ?? end }));
}

function timeline(runs) {
  const spans = runs.toReversed().flatMap(spansOf);
  const start = spans[0].from;
  const percent = (millis) => `${(100 * millis) / (now() - start)}%`;
  return h(
    Card,
    { title: "Timeline" },
    div(
      "padded stack tight",
      div(
        { class: "timeline", "aria-hidden": true },
        spans.map(({ status, from, to }) =>
          span({
            class: toneOf(status),
            title: `${status} from ${dateTime(from)}, for ${duration(to - from)}`,
            style: { "--from": percent(from - start), width: percent(to - from) },
          }),
        ),
      ),
      div("row muted small", dateTime(start), span("push", "now")),
      div("row", [...new Set(spans.map(({ status }) => status))].map(statusBadge)),
    ),
  );
}

function runCard(run) {
  const spans = spansOf(run);
  const { read, written, errors } = run.counts;
  const summary = p(
    "muted dotted",
    span(null, duration(spans.at(-1).to - spans[0].from)),
    Object.entries({ read, written, errors }).map(([name, count]) =>
      span(null, `${whole(count)} ${name}`),
    ),
  );
  const outcome = run.interrupted ? badge("bad", "Interrupted") : statusBadge(run.status);
  return h(
    Card,
    { key: run.started, title: `Run of ${dateTime(run.started)}`, tools: [summary, outcome] },
    ol("changes", spans.toReversed().map(changeItem)),
  );
}

function changeItem({ time: at, status, cause, from, to }) {
  return li(
    toneOf(status),
    time({ class: "muted", datetime: at }, dateTime(at)),
    div(
      null,
      p(
        null,
        span("status", status),
        to - from >= 1000 && span("muted", ` for ${duration(to - from)}`),
      ),
      cause &&
        p(
          "row muted",
          [cause.message, cause.fields.reason].filter(Boolean).join(": "),
          code("tag", cause.code),
        ),
    ),
  );
}
