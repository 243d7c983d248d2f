import { now } from "../../base/api.js";
import { useState } from "../../base/elements.js";
import { useResource } from "../../base/resource.js";
import { pathOf } from "../../base/router.js";
import { facts } from "../../parts/layout.js";

/**
 * Fixes which records a dialog is about, so that those that fail while it is open are left alone.
 * Gives the `chosen` filter, and a `page` with their number and the newest `limit` of them.
 */
export function useSelection(name, filter, limit) {
  const [chosen] = useState(() =>
    filter.id ? filter : { ...filter, until: new Date(now() + 1).toISOString() },
  );
  return { chosen, page: useResource(pathOf(name, "errors", { ...chosen, limit })) };
}

export const filterFacts = ({ id, stage, code, field, since }) =>
  facts(Object.entries({ id, stage, code, field: field || null, since }));
