import { h, tags, useState } from "../../base/elements.js";
import { plural } from "../../base/format.js";
import { refresh, useResource } from "../../base/resource.js";
import { linkTo, pathOf } from "../../base/router.js";
import { Button } from "../../parts/controls.js";
import { notice, whenLoaded } from "../../parts/failure.js";
import { empty } from "../../parts/layout.js";
import { Causes } from "./causes.js";
import { filterOf, Filters, isFiltered } from "./filters.js";
import { RecordList } from "./list.js";
import { PurgeDialog } from "./purge.js";
import { isNotStored, RecentList } from "./recent.js";
import { RecordPage } from "./record.js";
import { ReplayDialog } from "./replay.js";

const { div } = tags;

export function Errors({ pipeline, route: { id, query } }) {
  return id
    ? h(RecordPage, { key: id, name: pipeline.name, id, query })
    : h(StoredErrors, { pipeline, query });
}

function StoredErrors({ pipeline, query }) {
  const { name } = pipeline;
  const filter = filterOf(query);
  const summary = useResource(pathOf(name, "errors/summary", filter), { every: 5000 });
  // The dialog belongs to the page, since the cause that it was opened for may leave the list.
  const [action, setAction] = useState();
  const onReplay = (chosen) => setAction({ dialog: ReplayDialog, filter: chosen });
  const onPurge = (chosen) => setAction({ dialog: PurgeDialog, filter: chosen });
  function onClose({ hasLeft } = {}) {
    setAction(undefined);
    if (hasLeft) {
      location.replace(linkTo(name, "errors", { ...query, offset: null }));
    }
    refresh();
  }

  if (isNotStored(summary.error)) {
    return h(RecentList, { pipeline, query });
  }
  const contents = ({ total, groups }) => {
    if (total === 0) {
      return div("card", noRecords(filter));
    }
    const amount = isFiltered(filter) ? plural(total, "record") : "all";
    const tools = [
      h(
        Button,
        { look: "danger", icon: "trash", onClick: () => onPurge(filter) },
        `Purge ${amount}`,
      ),
      h(
        Button,
        { look: "primary", icon: "replay", onClick: () => onReplay(filter) },
        `Replay ${amount}`,
      ),
    ];
    return [
      h(Causes, { name, filter, total, groups, tools, onReplay, onPurge }),
      h(RecordList, { name, query, latestTotal: summary.isStale ? undefined : total }),
    ];
  };
  return [
    (isFiltered(filter) || summary.data?.total !== 0) &&
      h(Filters, { pipeline, filter, groups: summary.data?.groups ?? [] }),
    summary.data?.damage.count > 0 && damageNotice(summary.data.damage),
    div({ class: "stack", "aria-busy": summary.isStale }, whenLoaded(summary, contents)),
    action && h(action.dialog, { name, filter: action.filter, onClose }),
  ];
}

const damageNotice = ({ count, places }) =>
  notice("warn", `Passed over and kept: ${plural(count, "damaged line")}, at ${places.join(", ")}`);

const noRecords = (filter) =>
  isFiltered(filter)
    ? empty("check", "No records match", "None of the stored error records meets these filters.")
    : empty("check", "No error records", "A record that fails is kept here, with its cause.");
