import { h, tags, useState } from "../../base/elements.js";
import { compact, duration, lag, short } from "../../base/format.js";
import { useResource } from "../../base/resource.js";
import { pathOf } from "../../base/router.js";
import { Choice } from "../../parts/controls.js";
import { whenLoaded } from "../../parts/failure.js";
import { Card, figures } from "../../parts/layout.js";
import { Plot } from "../../parts/plot.js";
import { isLive } from "../../parts/status.js";
import { Flow } from "./flow.js";
import { Shards } from "./shards.js";

const { div, h3, p } = tags;

export function Live({ pipeline }) {
  return [
    totals(pipeline),
    div(
      "live",
      div("stack", h(Flow, { pipeline }), h(Shards, { pipeline })),
      h(Plots, { name: pipeline.name }),
    ),
  ];
}

function totals(pipeline) {
  const { counts, rate } = pipeline;
  const total = (label, key, tone) => ({
    label,
    value: short(counts[key]),
    note: `${compact(rate[key])} a second`,
    tone,
  });
  const age = duration(pipeline.lag.watermark_age_seconds * 1000);
  return figures(
    total("Read", "read"),
    total("Written", "written"),
    total("Errors in this run", "errors", counts.errors > 0 ? "warn" : null),
    {
      label: "Lag",
      value: isLive(pipeline) ? lag(pipeline.lag) : "–",
      note: pipeline.lag.records === null ? "without a commit" : `${age} without a commit`,
    },
  );
}

function Plots({ name }) {
  const [step, onChange] = useState("second");
  const every = step === "second" ? 2000 : 30_000;
  const series = useResource(pathOf(name, "series", { step }), { every });
  const options = { second: "10 minutes", minute: "24 hours" };
  return h(
    Card,
    { title: "Activity", tools: h(Choice, { label: "Period", options, value: step, onChange }) },
    div("padded", whenLoaded(series, plots)),
  );
}

function plots(series) {
  if (series.time.length < 2) {
    return p("muted", "There are too few samples for a plot yet.");
  }
  const line = (label, key, color) => ({ label, color, values: series[key] });
  const plot = (label, lines, unit) =>
    div("titled-plot", h3(null, label), h(Plot, { label, times: series.time, lines, unit }));
  return [
    plot(
      "Throughput",
      [line("Read", "read", "accent"), line("Written", "written", "violet")],
      "/s",
    ),
    series.lag_records.some((records) => records !== null)
      ? plot("Lag", [line("Records left", "lag_records", "warn")])
      : plot("Lag", [line("Without a commit", "watermark_age_seconds", "warn")], "s"),
    plot("Errors", [line("Error records", "errors", "bad")], "/s"),
  ];
}
