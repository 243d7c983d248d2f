import { h, tags } from "../../base/elements.js";
import { dateTime, short } from "../../base/format.js";
import { linkTo } from "../../base/router.js";
import { Button } from "../../parts/controls.js";
import { headlineOf } from "../../parts/explanation.js";
import { Card } from "../../parts/layout.js";
import { Since } from "../../parts/status.js";

const { a, code, div, li, p, progress, span, strong, ul } = tags;

/** The records by stage, code and field, each group with its latest explanation. */
export function Causes({ name, filter, total, groups, tools, onReplay, onPurge }) {
  function item({ stage, code: errorCode, field, count, first, last, example }) {
    const chosen = { ...filter, stage, code: errorCode, field: field ?? "" };
    return li(
      { key: JSON.stringify(chosen), class: "linked" },
      div(
        "amount",
        strong(null, short(count)),
        progress({ max: total, value: count, "aria-hidden": true }),
      ),
      div(
        "what",
        a(
          { class: "covering clamp", href: linkTo(name, "errors", chosen) },
          headlineOf(example.explanation),
        ),
        p(
          "row muted small",
          code("tag", errorCode),
          span(null, "at ", strong(null, stage)),
          field && span(null, "in ", strong("mono", field)),
          span(null, "first ", dateTime(first)),
          span(null, "last ", h(Since, { time: last, suffix: " ago" })),
        ),
      ),
      div(
        "row nowrap",
        h(Button, { look: "small", icon: "replay", onClick: () => onReplay(chosen) }, "Replay"),
        h(Button, { look: "small danger", onClick: () => onPurge(chosen) }, "Purge"),
      ),
    );
  }
  return h(Card, { title: "Causes", tools }, ul("causes", groups.map(item)));
}
