import { setClock, UNREACHABLE } from "../base/api.js";
import { classes, h, tags, useLayoutEffect, useMemo, useRef } from "../base/elements.js";
import { clockTime, compact } from "../base/format.js";
import { useResource } from "../base/resource.js";
import { linkTo } from "../base/router.js";
import { signOut } from "../base/session.js";
import { useStore } from "../base/store.js";
import { switchTheme, theme } from "../base/theme.js";
import { Button } from "../parts/controls.js";
import { notice } from "../parts/failure.js";
import { icon } from "../parts/icon.js";
import { badge, errorCount, toneOf } from "../parts/status.js";
import { Overview } from "./overview.js";
import { Pipeline } from "./pipeline/pipeline.js";

const { a, aside, div, h2, img, main, nav, span, strong } = tags;

/** The frame of every page. Its polling of the overview also shows whether the server answers. */
export function Shell({ route }) {
  const overview = useResource("/pipelines", { every: 2000, patience: 8000 });
  const { data } = overview;
  const isOffline = overview.error === UNREACHABLE;
  const content = useRef();
  useMemo(() => data && setClock(data.time), [data]);

  // A new page starts at its top, also for a keyboard and a screen reader.
  useLayoutEffect(() => {
    if (!document.activeElement.closest(".tabs")) {
      content.current.focus({ preventScroll: true });
    }
    scrollTo(0, 0);
  }, [route.path]);

  return div(
    classes("shell", isOffline && "offline"),
    h(Sidebar, { pipelines: data?.pipelines ?? [], current: route.name, isOffline }),
    main(
      { ref: content, tabindex: -1 },
      div({ class: "connection", role: "alert" }, isOffline && disconnected(data)),
      route.name ? h(Pipeline, { key: route.name, route }) : h(Overview, { overview }),
    ),
  );
}

const disconnected = (last) =>
  notice(
    "warn",
    strong(null, "Disconnected. "),
    last && `This is how things stood at ${clockTime(last.time)}. `,
    "The console keeps trying.",
  );

function Sidebar({ pipelines, current, isOffline }) {
  const isDark = useStore(theme) === "dark";
  const tool = (name, title, onClick) =>
    h(Button, { look: "quiet", icon: name, title, "aria-label": title, onClick });
  return aside(
    "sidebar",
    a({ class: "brand", href: "#/" }, img({ src: "weir.svg", alt: "" }), "Weir"),
    nav(
      { "aria-label": "Pipelines" },
      a({ href: "#/", "aria-current": !current && "page" }, icon("grid"), "Overview"),
      pipelines.length > 0 && h2(null, "Pipelines"),
      pipelines.map((pipeline) => pipelineLink(pipeline, current)),
    ),
    div(
      "row tools",
      isOffline ? badge("warn", "Offline") : badge("good", "Live"),
      span("push"),
      tool(isDark ? "sun" : "moon", isDark ? "Light theme" : "Dark theme", switchTheme),
      tool("leave", "Sign out", () => signOut()),
    ),
  );
}

function pipelineLink(pipeline, current) {
  const { name, status } = pipeline;
  const errors = errorCount(pipeline);
  return a(
    { key: name, href: linkTo(name), "aria-current": name === current && "page" },
    span({ class: classes("dot", toneOf(status)), role: "img", "aria-label": status }),
    span("clip", name),
    errors > 0 && span({ class: "count push", title: "Error records" }, compact(errors)),
  );
}
