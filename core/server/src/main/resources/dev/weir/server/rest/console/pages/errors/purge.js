import { get, post } from "../../base/api.js";
import { h, tags, useState } from "../../base/elements.js";
import { plural } from "../../base/format.js";
import { refresh } from "../../base/resource.js";
import { pathOf } from "../../base/router.js";
import { Button, Dialog } from "../../parts/controls.js";
import { Failure, notice, whenLoaded } from "../../parts/failure.js";
import { filterFacts, useSelection } from "./selection.js";

const { p } = tags;

export function PurgeDialog({ name, filter, onClose }) {
  const { chosen, page } = useSelection(name, filter, 1);
  const [{ isBusy, hasChanged, failure }, setState] = useState({});
  const amount = page.data ? plural(page.data.total, "record") : "records";

  async function purge() {
    setState({ isBusy: true });
    try {
      // A record is stored some time after it fails, so it can join the chosen ones late.
      const { total } = await get(pathOf(name, "errors", { ...chosen, limit: 1 }));
      if (total === page.data.total) {
        await post(pathOf(name, "errors/purge", chosen));
        onClose({ hasLeft: true });
      } else {
        setState({ hasChanged: true });
        refresh();
      }
    } catch (failure) {
      setState({ failure });
    }
  }
  const actions = [
    h(Button, { disabled: isBusy, onClick: () => onClose() }, "Cancel"),
    h(
      Button,
      { look: "primary danger", disabled: isBusy || !page.data?.total, onClick: purge },
      isBusy ? "Purging…" : `Purge ${amount}`,
    ),
  ];
  return h(
    Dialog,
    { title: `Purge ${amount}?`, actions, isBusy, onClose },
    whenLoaded(page, () => [
      filterFacts(filter),
      p(null, "What is purged can never be replayed, and will not reach the sink."),
    ]),
    hasChanged && notice("warn", "Their number has changed, so nothing was purged."),
    failure && h(Failure, { failure }),
  );
}
