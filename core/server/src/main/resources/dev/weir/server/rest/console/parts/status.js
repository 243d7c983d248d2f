import { classes, h, tags } from "../base/elements.js";
import { capitalized, dateTime, duration, plural } from "../base/format.js";
import { useNow } from "../base/resource.js";
import { Failure, notice } from "./failure.js";

const { div, progress, span, strong, time } = tags;

const TONES = {
  starting: "busy",
  running: "good",
  recovering: "warn",
  draining: "busy",
  stopped: "idle",
  finished: "busy",
  degraded: "bad",
  failed: "bad",
};

export const toneOf = (status) => TONES[status] ?? "idle";

export const badge = (tone, text) => span(classes("badge", tone), text);

export const statusBadge = (status) => badge(toneOf(status), capitalized(status));

export const isLive = ({ status }) =>
  ["starting", "running", "recovering", "draining"].includes(status);

export const isInTrouble = (pipeline) =>
  Boolean(pipeline.alert || pipeline.cause || pipeline.open_breakers) ||
  pipeline.file_problems.length > 0;

/** Stored records, or those of this run where the server does not count them. */
export const errorCount = (pipeline) => pipeline.stored_errors ?? pipeline.counts.errors;

/** The most urgent first, and otherwise in the order given. */
export function byUrgency(pipelines) {
  const signs = [
    (pipeline) => toneOf(pipeline.status) === "bad",
    isInTrouble,
    (pipeline) => errorCount(pipeline) > 0,
    isLive,
    () => true,
  ];
  const rank = (pipeline) => signs.findIndex((sign) => sign(pipeline));
  return pipelines.toSorted((one, other) => rank(one) - rank(other));
}

/** How long ago, kept up to date. */
export function Since({ time: start, suffix }) {
  const text = duration(useNow() - Date.parse(start));
  return time({ datetime: start, title: dateTime(start) }, text, suffix);
}

/** A pipeline's problems, each with its remedy. */
export function Trouble({
  pipeline: { status, cause, retry, alert, open_breakers, file_problems },
}) {
  const isAlertAnother = alert && alert.cause.code !== cause?.code;
  return [
    cause &&
      h(
        Failure,
        { failure: cause, tone: toneOf(status) === "bad" ? "bad" : "warn" },
        retry && h(Countdown, { retry }),
      ),
    isAlertAnother && h(Failure, { failure: alert.cause, lead: `At ${dateTime(alert.time)}: ` }),
    !cause &&
      open_breakers > 0 &&
      notice("warn", `The breaker of ${plural(open_breakers, "replica")} is open.`),
    file_problems.map((failure) =>
      h(Failure, { failure, tone: "warn", lead: "The edit is not in use: " }),
    ),
  ];
}

function Countdown({ retry }) {
  const left = Date.parse(retry.at) - useNow();
  const max = retry.delay_seconds * 1000;
  return div(
    { class: "row countdown", role: "timer" },
    strong(
      null,
      `Attempt ${retry.attempt} `,
      left > 0 ? `in ${duration(Math.ceil(left / 1000) * 1000)}` : "is under way",
    ),
    progress({ max, value: max - Math.max(0, left), "aria-hidden": true }),
  );
}
