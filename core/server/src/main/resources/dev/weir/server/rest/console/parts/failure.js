import { classes, h, tags } from "../base/elements.js";
import { icon } from "./icon.js";
import { facts, loading } from "./layout.js";

const { code, div, p, strong } = tags;

/** A failure of the API: what happened, its code and details, and what to do. */
export function Failure({ failure, tone = "bad", lead, children }) {
  const details = Object.entries(failure.fields ?? {});
  return div(
    classes("notice", tone),
    icon("alert"),
    div(
      "stack tight",
      p("row", strong(null, lead, failure.message), failure.code && code("tag", failure.code)),
      details.length > 0 && facts(details.map(([name, value]) => [name.replace("_", " "), value])),
      failure.remedy && p(null, strong(null, "What to do: "), failure.remedy),
      children,
    ),
  );
}

export const notice = (tone, ...text) =>
  div(classes("notice", tone), icon(tone === "good" ? "check" : "alert"), p(null, ...text));

/** Shows a resource's data with `view`, or else a loading state or the failure. */
export function whenLoaded({ data, error }, view) {
  if (data) {
    return view(data);
  }
  return error ? h(Failure, { failure: error }) : loading();
}
