// If the error destination cannot be read back, the server keeps the latest records in memory.

import { h, tags } from "../../base/elements.js";
import { useResource } from "../../base/resource.js";
import { pathOf } from "../../base/router.js";
import { notice, whenLoaded } from "../../parts/failure.js";
import { Card, empty } from "../../parts/layout.js";
import { recordTable } from "./list.js";

const { div } = tags;

export const isNotStored = (failure) => failure?.code === "core.errors.not_readable";

export const useRecentErrors = (name, { stage }, every) =>
  useResource(pathOf(name, "recent-errors", { stage }), { exact: true, every });

export function RecentList({ pipeline: { name }, query }) {
  const title = query.stage ? `Latest records of ${query.stage}` : "Latest records";
  return [
    notice(
      "busy",
      "This pipeline keeps its errors neither in files nor in Kafka, so they cannot be replayed. These are the latest 100 of this run.",
    ),
    whenLoaded(useRecentErrors(name, query, 5000), ({ errors }) =>
      errors.length === 0
        ? div("card", empty("check", "No error records", "No record has failed in this run."))
        : h(Card, { title }, recordTable(name, errors, query)),
    ),
  ];
}
