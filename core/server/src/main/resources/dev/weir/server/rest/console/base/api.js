import { parseExactly } from "./json.js";
import { signOut, token } from "./session.js";

/** Has the form of the API's failures, which are thrown unchanged. */
export const UNREACHABLE = {
  message: "The server does not answer",
  fields: {},
  remedy: "Check that Weir is running, and the network between it and this browser.",
};

let clockOffset = 0;

/** The server's time in milliseconds, since this machine's clock may differ. */
export const now = () => Date.now() + clockOffset;

export function setClock(serverTime) {
  clockOffset = Date.parse(serverTime) - Date.now();
}

/** A reply that holds records is read with `exact`. */
export const get = (path, { exact, signal } = {}) =>
  call(path, { signal }, exact ? parseExactly : JSON.parse);

export const post = (path, body) => call(path, { method: "POST", body }, JSON.parse);

async function call(path, options, parse) {
  const sent = token.value;
  let response, reply;
  try {
    const headers = { Authorization: `Bearer ${sent}` };
    response = await fetch(`api/v1${path}`, { ...options, headers });
    reply = parse(await response.text());
  } catch {
    // This also covers a proxy's own error page.
    throw UNREACHABLE;
  }
  if (response.headers.has("WWW-Authenticate") && sent === token.value) {
    signOut({ refused: true });
  }
  if (!response.ok) {
    throw reply;
  }
  return reply;
}
