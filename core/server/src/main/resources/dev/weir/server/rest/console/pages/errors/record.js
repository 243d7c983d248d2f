import { h, tags, useState } from "../../base/elements.js";
import { dateTime } from "../../base/format.js";
import { refresh, useResource } from "../../base/resource.js";
import { linkTo, pathOf } from "../../base/router.js";
import { bytesAsText } from "../../parts/bytes.js";
import { Button } from "../../parts/controls.js";
import { readExplanation } from "../../parts/explanation.js";
import { notice, whenLoaded } from "../../parts/failure.js";
import { icon } from "../../parts/icon.js";
import { Card, facts } from "../../parts/layout.js";
import { placeOf } from "./list.js";
import { PurgeDialog } from "./purge.js";
import { isNotStored, useRecentErrors } from "./recent.js";
import { ReplayDialog } from "./replay.js";
import { Versions } from "./versions.js";

const { a, code, div, h2 } = tags;

export function RecordPage({ name, id, query }) {
  const stored = useResource(pathOf(name, `errors/${encodeURIComponent(id)}`), { exact: true });
  const list = linkTo(name, "errors", query);
  return [
    a({ class: "back", href: list }, icon("back"), "Back to the list"),
    isNotStored(stored.error)
      ? h(RecentRecord, { name, id, query })
      : whenLoaded(stored, (record) => h(StoredRecord, { key: record.time, name, record, list })),
  ];
}

function RecentRecord({ name, id, query }) {
  return whenLoaded(useRecentErrors(name, query), ({ errors }) => {
    const record = errors.find((each) => each.id === id);
    return record
      ? [
          cause(record),
          record.truncated &&
            notice("warn", "This record is large, so only the start of its original was kept."),
          h(Versions, { record }),
          metadata(record),
        ]
      : notice("warn", "This record is no longer among the latest.");
  });
}

function StoredRecord({ name, record, list }) {
  const [action, setAction] = useState();
  function onClose({ hasLeft } = {}) {
    setAction(undefined);
    if (hasLeft) {
      location.replace(list);
    } else {
      refresh();
    }
  }
  const onReplay = (edit) => setAction({ dialog: ReplayDialog, edit });
  const onPurge = () => setAction({ dialog: PurgeDialog });
  return [
    cause(record, [
      h(Button, { look: "danger", icon: "trash", onClick: onPurge }, "Purge"),
      h(Button, { look: "primary", icon: "replay", onClick: () => onReplay() }, "Replay"),
    ]),
    h(Versions, { record, onReplay }),
    metadata(record),
    action && h(action.dialog, { name, filter: { id: record.id }, edit: action.edit, onClose }),
  ];
}

function cause(record, tools) {
  const { headline, details } = readExplanation(record.explanation);
  return div(
    "card padded stack tight cause",
    div("row top", h2(null, headline), div("row push", tools)),
    facts([
      ["Code", code("tag", record.code)],
      ["Stage", record.stage],
      ["Field", record.field && code(null, record.field)],
      ["Failed", dateTime(record.time)],
      ["Position", placeOf(record.position)],
      ["Replays", record.replays || null],
    ]),
    facts(details.filter(([name, value]) => name !== "field" || value !== record.field)),
  );
}

const metadata = ({ id, position, sink, headers, original }) =>
  h(
    Card,
    { title: "Metadata" },
    div(
      "padded metadata",
      facts([
        ["Id", id],
        ["Source", position.stream],
        ["Source's time", position.timestamp],
        ["Sink", sink],
        ["Key", bytesAsText(original?.key)],
        ...headers.map(({ name, value }) => [`Header ${name}`, bytesAsText(value) ?? "null"]),
        ...Object.entries(original?.decoding ?? {}),
      ]),
    ),
  );
