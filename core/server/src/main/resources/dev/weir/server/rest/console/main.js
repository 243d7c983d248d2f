import { h, render } from "./base/elements.js";
import { useRoute } from "./base/router.js";
import { token } from "./base/session.js";
import { useStore } from "./base/store.js";
import { Shell } from "./pages/shell.js";
import { SignIn } from "./pages/sign-in.js";

function Console() {
  const route = useRoute();
  return useStore(token) ? h(Shell, { route }) : h(SignIn);
}

render(h(Console), document.getElementById("console"));
