// A page's address is the fragment, and has the form of the API's paths.

import { useEffect } from "./elements.js";
import { signInFromAddress } from "./session.js";
import { store, useStore } from "./store.js";

function currentRoute() {
  signInFromAddress();
  const [path, query] = location.hash.slice(2).split("?");
  const [, name, tab = "", id] = path.split("/");
  return { path, name, tab, id, query: Object.fromEntries(new URLSearchParams(query)) };
}

const route = store(currentRoute());
addEventListener("hashchange", () => route.set(currentRoute()));

export const useRoute = () => useStore(route);

/** `pathOf("orders", "errors", { stage })`. Parameters that are null or undefined are left out. */
export function pathOf(name, rest = "", query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : "";
  return `/pipelines/${encodeURIComponent(name)}${rest && `/${rest}`}${search}`;
}

export const linkTo = (...path) => `#${pathOf(...path)}`;

export function useTitle(...parts) {
  const title = [...parts.filter(Boolean), "Weir"].join(" · ");
  useEffect(() => void (document.title = title), [title]);
}
