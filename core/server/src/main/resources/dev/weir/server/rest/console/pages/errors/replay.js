import { post, UNREACHABLE } from "../../base/api.js";
import { h, tags, useEffect, useState } from "../../base/elements.js";
import { capitalized, plural, short, whole } from "../../base/format.js";
import { pathOf } from "../../base/router.js";
import { Button, Choice, Dialog, focusButton } from "../../parts/controls.js";
import { headlineOf } from "../../parts/explanation.js";
import { Failure, notice, whenLoaded } from "../../parts/failure.js";
import { figures, loading } from "../../parts/layout.js";
import { filterFacts, useSelection } from "./selection.js";

const { input, label, p } = tags;

const MAX_CAUSES = 5;

/**
 * Tries all the chosen records in a dry run, so that its warnings are seen before anything is
 * written, and then replays them. An `edit` is the request's body, for a filter of one id.
 */
export function ReplayDialog({ name, filter, edit, onClose }) {
  const { chosen, page } = useSelection(name, filter, 1);
  // What the user has agreed to by forcing the replay.
  const [consent, setConsent] = useState();
  const force = consent !== undefined;
  const [existing, setExisting] = useState("skip");
  const [trial, setTrial] = useState();
  const [{ isBusy, hasGrown, report }, setOutcome] = useState({});
  const total = page.data?.total;

  function replay(options) {
    const path = edit
      ? pathOf(name, `errors/${filter.id}/replay`, { force, ...options })
      : pathOf(name, "errors/replay", { ...chosen, force, ...options });
    return post(path, edit).catch((failure) => ({ failure, warnings: [] }));
  }
  const tryOut = () => replay({ dry_run: true, skip_existing: existing === "skip" });
  useEffect(() => {
    setTrial(undefined);
    if (total > 0) {
      tryOut().then(setTrial);
    }
  }, [page.data, force, existing]);

  async function confirm() {
    setOutcome({ isBusy: true });
    const overwrite = trial.existing > 0 && existing === "overwrite";
    // The consent is for the number that was shown, and the pipeline may have written more since.
    const latest = overwrite && (await tryOut());
    if (overwrite && !(latest.existing > 0 && latest.existing <= trial.existing)) {
      setTrial(latest);
      setOutcome({ hasGrown: latest.existing > trial.existing });
      return;
    }
    const done = await replay({ overwrite, skip_existing: trial.existing > 0 && !overwrite });
    setTrial(done);
    setOutcome(isRefused(done) ? {} : { report: done });
  }
  const close = () => onClose({ hasLeft: report?.resolved > 0 });
  const amount = edit ? "the edit" : page.data ? plural(total, "record") : "records";

  if (report) {
    const done = h(
      Button,
      { key: "done", ref: focusButton, look: "primary", onClick: close },
      "Done",
    );
    return h(Dialog, { title: titleOf(report), actions: done, onClose: close }, reportOf(report));
  }
  const isReady = !isBusy && trial && !isUnsafe(trial) && !isOfJava(trial);
  const actions = [
    h(Button, { disabled: isBusy, onClick: close }, "Cancel"),
    h(
      Button,
      { look: "primary", icon: "replay", disabled: !isReady, onClick: confirm },
      isBusy ? "Replaying…" : `Replay ${amount}`,
    ),
  ];
  return h(
    Dialog,
    { title: `Replay ${amount}?`, actions, isBusy, onClose: close },
    whenLoaded(page, () =>
      total === 0 ? p(null, "None of them is left.") : [filterFacts(filter), trialOf(trial)],
    ),
    hasGrown && notice("warn", "More rows would be replaced by now, so nothing was written."),
    trial?.existing > 0 &&
      !isBusy && [
        p(
          null,
          `${plural(trial.existing, "record")} of ${whole(trial.chosen)} may replace a newer row.`,
        ),
        h(Choice, {
          label: "Records whose keys exist",
          options: { skip: "Leave them out", overwrite: "Replace the rows" },
          value: existing,
          onChange: setExisting,
        }),
      ],
    (canForce(trial) || force) &&
      label(
        "row nowrap",
        input({
          type: "checkbox",
          checked: force,
          disabled: isBusy || !trial,
          onChange: () => setConsent(force ? undefined : consentFor(trial)),
        }),
        `Force: ${consent ?? consentFor(trial)}`,
      ),
  );
}

const isUnsafe = (report) => report?.failure?.code === "core.replay.unsafe";

const isOfJava = (report) => report?.failure?.code === "core.replay.java_chain";

const canForce = (report) =>
  isUnsafe(report) || (isOfJava(report) && report.failure.remedy.includes("--force"));

const consentFor = (report) =>
  isOfJava(report)
    ? "this file is the whole pipeline"
    : "send whole payloads, also the parts that were delivered";

const isRefused = (report) =>
  isUnsafe(report) || isOfJava(report) || report.failure?.code === "core.replay.may_overwrite";

function titleOf({ failure }) {
  if (failure === UNREACHABLE) {
    return "The replay may still be running";
  }
  return failure ? "The replay has failed" : "The replay has ended";
}

function trialOf(trial) {
  if (!trial) {
    return loading();
  }
  if (isRefused(trial)) {
    // The server's remedy names the command's flags.
    const remedy = {
      "core.replay.unsafe":
        "Edit only what has failed, restore the pipeline's fan-outs and sinks, or force the replay.",
      "core.replay.java_chain": "Replay them from the program that runs this pipeline.",
      "core.replay.may_overwrite": "Choose what becomes of those records, and confirm again.",
    }[trial.failure.code];
    return [
      p("muted", "Nothing has been written."),
      h(Failure, { failure: { ...trial.failure, remedy } }),
    ];
  }
  return [p("muted", "A dry run, which has written nothing, says:"), reportOf(trial)];
}

function reportOf(report) {
  const { dry_run, delivered, filtered, failed_again, left, written } = report;
  const { causes = [], warnings, failure } = report;
  const count = (label, value, tone, note) => ({
    label,
    value: short(value),
    tone: value > 0 ? tone : null,
    note,
  });
  const isExplained = failure?.code === "core.replay.nothing_resolved";
  return [
    delivered !== undefined &&
      figures(
        count(dry_run ? "Would pass" : "Delivered", delivered, "good", plural(written, "row")),
        count("Filtered", filtered, "warn", "leave the list"),
        count(dry_run ? "Would fail" : "Failed again", failed_again, "bad", "stay listed"),
        count("Not sent", left, "warn", "stay listed"),
      ),
    causes
      .slice(0, MAX_CAUSES)
      .map(({ count, stage, explanation }) =>
        notice("bad", `${plural(count, "record")} at ${stage}: ${headlineOf(explanation)}`),
      ),
    causes.length > MAX_CAUSES &&
      p("muted", `There are ${causes.length - MAX_CAUSES} rarer causes.`),
    warnings.map((warning) => notice("warn", capitalized(warning))),
    isExplained
      ? failed_again > 0 &&
        notice(
          "warn",
          "Nothing passes yet. Fix the pipeline file or the table, or edit the record.",
        )
      : failure && h(Failure, { failure }),
  ];
}
