import { h, tags, useEffect, useRef } from "../../base/elements.js";
import { dateTime, fileName, whole } from "../../base/format.js";
import { refresh, useResource } from "../../base/resource.js";
import { linkTo, pathOf } from "../../base/router.js";
import { bytesAsText } from "../../parts/bytes.js";
import { Button, Choice } from "../../parts/controls.js";
import { headlineOf } from "../../parts/explanation.js";
import { whenLoaded } from "../../parts/failure.js";
import { Card } from "../../parts/layout.js";
import { filterOf } from "./filters.js";

const { a, div, footer, span, table, tbody, td, th, thead, tr } = tags;

const PAGE_SIZE = 25;
const EXCERPT_LENGTH = 200;

/** A page of records. It does not refresh while it is open, but offers to load newer records. */
export function RecordList({ name, query, latestTotal }) {
  const { order = "newest" } = query;
  const offset = Number(query.offset ?? 0);
  const parameters = { ...filterOf(query), order, offset, limit: PAGE_SIZE };
  const page = useResource(pathOf(name, "errors", parameters), { exact: true });
  const show = (changes) => (location.hash = linkTo(name, "errors", { ...query, ...changes }));
  const unseen = page.data && !page.isStale ? latestTotal - page.data.total : 0;
  useRefreshOnFall(latestTotal);

  // The last page disappears once its records are resolved.
  const lastOffset = Math.floor(Math.max(0, page.data?.total - 1) / PAGE_SIZE) * PAGE_SIZE;
  useEffect(() => {
    if (!page.isStale && offset > lastOffset) {
      location.replace(linkTo(name, "errors", { ...query, offset: lastOffset }));
    }
  }, [page.data]);

  const turn = (label, icon, to, disabled) =>
    h(Button, {
      look: "small",
      icon,
      "aria-label": label,
      disabled,
      onClick: () => show({ offset: to }),
    });
  const contents = ({ total, errors }) => [
    recordTable(name, errors, query),
    footer(
      "row end",
      span(
        "muted small",
        `${whole(Math.min(total, offset + 1))}–${whole(Math.min(total, offset + PAGE_SIZE))} of ${whole(total)}`,
      ),
      turn("Previous page", "back", Math.max(0, offset - PAGE_SIZE), offset === 0),
      turn("Next page", "forward", offset + PAGE_SIZE, offset + PAGE_SIZE >= total),
    ),
  ];
  const tools = [
    unseen > 0 && h(Button, { look: "small", onClick: refresh }, `Show ${whole(unseen)} new`),
    h(Choice, {
      label: "Order",
      options: { newest: "Newest", oldest: "Oldest" },
      value: order,
      onChange: (chosen) => show({ order: chosen, offset: null }),
    }),
  ];
  return h(Card, { title: "Records", tools }, whenLoaded(page, contents));
}

/** Records that someone else has replayed or purged must not stay on the page. */
function useRefreshOnFall(total) {
  const last = useRef();
  useEffect(() => {
    if (total < last.current) {
      refresh();
    }
    last.current = total;
  }, [total]);
}

/** Each row links to its record, with the `query` for the link back. */
export function recordTable(name, records, query) {
  const row = (record) =>
    tr(
      { key: record.id, class: "linked" },
      td(
        null,
        a(
          { class: "covering", href: linkTo(name, `errors/${record.id}`, query) },
          dateTime(record.time),
        ),
      ),
      td("clip", record.stage),
      td("clip muted wide-only", placeOf(record.position)),
      td(
        "content",
        div("mono clip", excerpt(record)),
        div("muted small clip", headlineOf(record.explanation)),
      ),
    );
  return table(
    "records",
    thead(
      null,
      tr(
        null,
        th(null, "Time"),
        th(null, "Stage"),
        th("wide-only", "Position"),
        th(null, "Record"),
      ),
    ),
    tbody(null, records.map(row)),
  );
}

export function placeOf({ stream, part, offset, line }) {
  return line
    ? `${fileName(stream)}:${line}`
    : `${fileName(stream)}${part && `/${part}`} @ ${JSON.stringify(offset)}`;
}

function excerpt({ original, current }) {
  const text = current === null ? bytesAsText(original?.value) : JSON.stringify(current);
  return text?.slice(0, EXCERPT_LENGTH);
}
