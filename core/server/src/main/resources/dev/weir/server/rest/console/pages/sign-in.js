import { h, tags } from "../base/elements.js";
import { useTitle } from "../base/router.js";
import { signIn, wasRefused } from "../base/session.js";
import { useStore } from "../base/store.js";
import { Button } from "../parts/controls.js";
import { notice } from "../parts/failure.js";

const { code, div, form, h1, img, input, label, main, p } = tags;

export function SignIn() {
  useTitle("Sign in");
  function onSubmit(event) {
    event.preventDefault();
    signIn(event.target.elements.token.value.trim());
  }
  return main(
    "sign-in",
    form(
      { class: "card stack", onSubmit },
      img({ src: "weir.svg", alt: "", width: 40, height: 40 }),
      h1(null, "Sign in to Weir"),
      p(
        "muted",
        "Open the address that Weir printed when it started, or paste its token. Unless one is configured, it is in ",
        code(null, ".api-token"),
        " in the data directory.",
      ),
      useStore(wasRefused) &&
        div({ role: "alert" }, notice("bad", "The server refused that token.")),
      label(
        "field",
        "Token",
        input({
          name: "token",
          type: "password",
          required: true,
          autofocus: true,
          autocomplete: "current-password",
          pattern: "[ -~]+",
        }),
      ),
      h(Button, { type: "submit", look: "primary" }, "Sign in"),
    ),
  );
}
