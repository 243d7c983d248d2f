import { post, UNREACHABLE } from "../../base/api.js";
import { h, tags, useEffect, useState } from "../../base/elements.js";
import { capitalized, plural, short } from "../../base/format.js";
import { pathOf } from "../../base/router.js";
import { Button, Dialog, focusButton } from "../../parts/controls.js";
import { Failure, notice, whenLoaded } from "../../parts/failure.js";
import { figures, loading } from "../../parts/layout.js";
import { filterFacts, useSelection } from "./selection.js";

const { input, label, p } = tags;

const TRIAL_SIZE = 100;

/**
 * Tries the newest of the chosen records in a dry run, so that its warnings are seen before anything
 * is written, and then replays them all. An `edit` is the request's body, for a filter of one id.
 */
export function ReplayDialog({ name, filter, edit, onClose }) {
  const { chosen, page } = useSelection(name, filter, TRIAL_SIZE);
  const [force, setForce] = useState(false);
  const [trial, setTrial] = useState();
  const [{ isBusy, report }, setOutcome] = useState({});
  const total = page.data?.total;

  function replay(records, options) {
    const path = edit
      ? pathOf(name, `errors/${filter.id}/replay`, { force, ...options })
      : pathOf(name, "errors/replay", { ...records, force, ...options });
    return post(path, edit).catch((failure) => ({ failure, warnings: [] }));
  }
  useEffect(() => {
    setTrial(undefined);
    if (total > 0) {
      replay({ id: page.data.errors.map(({ id }) => id).join() }, { dry_run: true }).then(setTrial);
    }
  }, [page.data, force]);

  function confirm() {
    setOutcome({ isBusy: true });
    // Whoever confirms has the trial's warning in front of them.
    const overwrite = trial.may_overwrite === true;
    replay(chosen, { overwrite }).then((done) => {
      // A record that is older than the trial's may need consent too, which is then asked for.
      setTrial(done);
      setOutcome(isRefused(done) ? {} : { report: done });
    });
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
  const isReady = !isBusy && trial && !isUnsafe(trial);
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
      total === 0 ? p(null, "None of them is left.") : [filterFacts(filter), trialOf(trial, total)],
    ),
    (isUnsafe(trial) || force) &&
      label(
        "row nowrap",
        input({
          type: "checkbox",
          checked: force,
          disabled: isBusy || !trial,
          onChange: () => setForce(!force),
        }),
        "Force: send whole payloads, also the parts that were delivered",
      ),
  );
}

const isUnsafe = (report) => report?.failure?.code === "core.replay.unsafe";

const isRefused = (report) =>
  isUnsafe(report) || report.failure?.code === "core.replay.may_overwrite";

function titleOf({ failure }) {
  if (failure === UNREACHABLE) {
    return "The replay may still be running";
  }
  return failure ? "The replay has failed" : "The replay has ended";
}

function trialOf(trial, total) {
  if (!trial) {
    return loading();
  }
  if (isRefused(trial)) {
    // The server's remedy names the command's flags.
    const remedy = isUnsafe(trial)
      ? "Restore the pipeline's fan-outs and sinks, choose other records, or force the replay."
      : "Choose other records, or confirm again to replace the rows.";
    return [
      p("muted", "Nothing has been written."),
      h(Failure, { failure: { ...trial.failure, remedy } }),
    ];
  }
  const records = total > TRIAL_SIZE ? ` of the newest ${TRIAL_SIZE}` : "";
  return [p("muted", `A dry run${records}, which has written nothing, says:`), reportOf(trial)];
}

function reportOf({ dry_run, resolved, failed_again, left, written, warnings, failure }) {
  const count = (label, value, tone, note) => ({
    label,
    value: short(value),
    tone: value > 0 ? tone : null,
    note,
  });
  const isExplained = failure?.code === "core.replay.nothing_resolved";
  return [
    resolved !== undefined &&
      figures(
        count(dry_run ? "Would pass" : "Resolved", resolved, "good", plural(written, "row")),
        count(dry_run ? "Would fail" : "Failed again", failed_again, "bad", "stay listed"),
        count("Not sent", left, "warn", "stay listed"),
      ),
    warnings.map((warning) => notice("warn", capitalized(warning))),
    isExplained
      ? notice(
          "warn",
          "Nothing passes yet. Fix the pipeline file or the table, or edit the record.",
        )
      : failure && h(Failure, { failure }),
  ];
}
