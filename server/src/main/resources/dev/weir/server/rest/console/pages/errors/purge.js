import { post } from "../../base/api.js";
import { h, tags, useState } from "../../base/elements.js";
import { plural } from "../../base/format.js";
import { pathOf } from "../../base/router.js";
import { Button, Dialog } from "../../parts/controls.js";
import { Failure, whenLoaded } from "../../parts/failure.js";
import { filterFacts, useSelection } from "./selection.js";

const { p } = tags;

export function PurgeDialog({ name, filter, onClose }) {
  const { chosen, page } = useSelection(name, filter, 1);
  const [{ isBusy, failure }, setState] = useState({});
  const amount = page.data ? plural(page.data.total, "record") : "records";

  function purge() {
    setState({ isBusy: true });
    post(pathOf(name, "errors/purge", chosen)).then(
      () => onClose({ hasLeft: true }),
      (failure) => setState({ failure }),
    );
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
    failure && h(Failure, { failure }),
  );
}
