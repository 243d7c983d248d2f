import { h, tags } from "../../base/elements.js";
import { whole } from "../../base/format.js";
import { Card } from "../../parts/layout.js";
import { badge } from "../../parts/status.js";

const { div, h3, li, p, span, ul } = tags;

/** Each replica of each connected sink, and of the error destination. */
export function Shards({ pipeline }) {
  const sinks = [...pipeline.stages, { name: "errors", ...pipeline.error_destination }];
  const items = sinks.flatMap(({ name, shards }) => shards.map((shard) => shardItem(name, shard)));
  return h(
    Card,
    { title: "Shards and replicas" },
    items.length === 0 ? p("padded muted", "No sink is connected.") : ul("shards", items),
  );
}

const shardItem = (sink, { shard, replicas, queued_batches }) =>
  li(
    "stack tight",
    div(
      "row",
      h3(null, sink),
      span("muted", `shard ${shard}`),
      span("muted small push", `Batches queued: ${whole(queued_batches)}`),
    ),
    replicas.map(({ name, breaker }) =>
      div(
        "row nowrap",
        span("mono", name),
        span("push", breaker === "open" ? badge("bad", "Breaker open") : badge("good", "Healthy")),
      ),
    ),
  );
