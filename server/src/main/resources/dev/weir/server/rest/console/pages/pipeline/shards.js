import { h, tags } from "../../base/elements.js";
import { whole } from "../../base/format.js";
import { Card } from "../../parts/layout.js";
import { badge } from "../../parts/status.js";

const { div, p, table, tbody, td, th, thead, tr } = tags;

/** Each replica of each connected sink, and of the error destination. */
export function Shards({ pipeline }) {
  const sinks = [...pipeline.stages, { name: "errors", ...pipeline.error_destination }];
  const rows = sinks.flatMap(({ name, shards }) => shards.flatMap((shard) => rowsOf(name, shard)));
  return h(
    Card,
    { title: "Shards and replicas" },
    rows.length === 0
      ? p("padded muted", "No sink is connected.")
      : div(
          "scroll",
          table(
            null,
            thead(
              null,
              tr(
                null,
                ["Sink", "Shard", "Replica", "Breaker"].map((title) => th(null, title)),
                th({ class: "number", title: "Sealed batches not yet delivered" }, "Queued"),
              ),
            ),
            tbody(null, rows),
          ),
        ),
  );
}

function rowsOf(sink, { shard, replicas, queued_batches }) {
  const rowspan = replicas.length;
  return replicas.map(({ name, breaker }, at) =>
    tr(
      null,
      at === 0 && [th({ scope: "row", rowspan }, sink), td({ rowspan }, shard)],
      td("mono replica", name),
      td(null, breaker === "open" ? badge("bad", "Open") : badge("good", "Closed")),
      at === 0 && td({ class: "number", rowspan }, whole(queued_batches)),
    ),
  );
}
