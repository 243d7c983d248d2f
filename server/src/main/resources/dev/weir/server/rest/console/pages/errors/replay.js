import { post } from "../../base/api.js";
import { h, tags, useEffect, useState } from "../../base/elements.js";
import { capitalized, plural, short } from "../../base/format.js";
import { pathOf } from "../../base/router.js";
import { Button, Dialog } from "../../parts/controls.js";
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
    replay(chosen, { overwrite }).then((done) => setOutcome({ report: done }));
  }
  const close = () => onClose({ hasLeft: report?.resolved > 0 });
  const amount = edit ? "the edit" : page.data ? plural(total, "record") : "records";

  if (report) {
    const done = h(Button, { key: "done", ref: focus, look: "primary", onClick: close }, "Done");
    const title = report.failure ? "The replay has failed" : "The replay has ended";
    return h(Dialog, { title, actions: done, onClose: close }, reportOf(report));
  }
  const isUnsafe = trial?.failure?.code === "core.replay.unsafe";
  const actions = [
    h(Button, { disabled: isBusy, onClick: close }, "Cancel"),
    h(
      Button,
      { look: "primary", icon: "replay", disabled: isBusy || !trial || isUnsafe, onClick: confirm },
      isBusy ? "Replaying…" : `Replay ${amount}`,
    ),
  ];
  return h(
    Dialog,
    { title: `Replay ${amount}?`, actions, isBusy, onClose: close },
    whenLoaded(page, () =>
      total === 0 ? p(null, "None of them is left.") : [filterFacts(filter), trialOf(trial, total)],
    ),
    (isUnsafe || force) &&
      label(
        "row nowrap",
        input({
          type: "checkbox",
          checked: force,
          disabled: !trial,
          onChange: () => setForce(!force),
        }),
        "Send whole payloads, also the parts that were delivered",
      ),
  );
}

const focus = (component) => component?.base.focus();

function trialOf(trial, total) {
  if (!trial) {
    return loading();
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
