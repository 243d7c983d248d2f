// The token lives as long as the tab. It is in no cookie, so no other origin can make use of it.

import { store } from "./store.js";

const KEY = "weir.token";

export const token = store(sessionStorage.getItem(KEY));

/** Whether the last token was dropped because the server refused it. */
export const wasRefused = store(false);

export function signIn(value) {
  sessionStorage.setItem(KEY, value);
  wasRefused.set(false);
  token.set(value);
}

export function signOut({ refused = false } = {}) {
  sessionStorage.removeItem(KEY);
  wasRefused.set(refused);
  token.set(null);
}

/** Takes the token from the address that the server prints, and out of the address bar. */
export function signInFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given && location.hash.startsWith("#token=")) {
    history.replaceState(null, "", "#/");
    signIn(given);
  }
}
