import { post } from "../../base/api.js";
import { h, tags, useState } from "../../base/elements.js";
import { brief, fileName, short } from "../../base/format.js";
import { refresh, useResource } from "../../base/resource.js";
import { linkTo, pathOf, useTitle } from "../../base/router.js";
import { Button, Dialog } from "../../parts/controls.js";
import { Failure, whenLoaded } from "../../parts/failure.js";
import { errorCount, isLive, Since, statusBadge, Trouble } from "../../parts/status.js";
import { Errors } from "../errors/errors.js";
import { History } from "./history.js";
import { Live } from "./live.js";
import { Preview } from "./preview.js";

const { a, div, h1, header, nav, p, span } = tags;

const TABS = [
  { path: "", title: "Flow", view: Live },
  { path: "errors", title: "Error records", view: Errors },
  { path: "history", title: "History", view: History },
  { path: "preview", title: "Preview", view: Preview },
];

/** What a pipeline's pages share: its status, its problems, and the start and stop buttons. */
export function Pipeline({ route }) {
  const tab = TABS.find(({ path }) => path === route.tab) ?? TABS[0];
  useTitle(tab.title, route.name);
  return div(
    "page stack",
    whenLoaded(useResource(pathOf(route.name), { every: 1000 }), (pipeline) => [
      header("row top", heading(pipeline), h(Switch, { pipeline })),
      h(Trouble, { pipeline }),
      tabs(pipeline, tab),
      h(tab.view, { pipeline, route }),
    ]),
  );
}

const heading = ({ name, status, since, file, source, stopped_by_user }) =>
  div(
    "heading",
    div("row", h1(null, name), span({ role: "status" }, statusBadge(status))),
    p(
      "muted dotted",
      stopped_by_user && span(null, "by a user"),
      span(null, "for ", h(Since, { time: since })),
      span({ title: file }, fileName(file)),
      span({ class: "wide-only", title: source }, brief(source)),
    ),
  );

function tabs(pipeline, current) {
  const errors = errorCount(pipeline);
  return nav(
    { class: "tabs", "aria-label": "Pages of the pipeline" },
    TABS.map((tab) =>
      a(
        { href: linkTo(pipeline.name, tab.path), "aria-current": tab === current && "page" },
        tab.title,
        tab.view === Errors && errors > 0 && span("count", short(errors)),
      ),
    ),
  );
}

function Switch({ pipeline }) {
  const [{ isAsking, isBusy, failure }, setState] = useState({});
  const close = () => setState({});
  function send(order) {
    setState({ isBusy: true });
    post(pathOf(pipeline.name, order))
      .then(close, (failure) => setState({ failure }))
      .then(refresh);
  }
  const button = isLive(pipeline)
    ? { icon: "stop", onClick: () => setState({ isAsking: true }), children: "Stop" }
    : { icon: "start", look: "primary", onClick: () => send("start"), children: "Start" };
  return div(
    "push",
    h(Button, { ...button, disabled: isBusy }),
    isAsking &&
      h(
        Dialog,
        {
          title: `Stop ${pipeline.name}?`,
          onClose: close,
          actions: [
            h(Button, { onClick: close }, "Cancel"),
            h(Button, { look: "primary danger", onClick: () => send("stop") }, "Stop"),
          ],
        },
        p(
          null,
          "It delivers what it has read, and stays stopped until it is started again. Under weir run, the process ends.",
        ),
      ),
    failure &&
      h(
        Dialog,
        { title: "That failed", onClose: close, actions: h(Button, { onClick: close }, "Close") },
        h(Failure, { failure }),
      ),
  );
}
