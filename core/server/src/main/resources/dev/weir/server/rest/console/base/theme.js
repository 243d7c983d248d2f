import { store } from "./store.js";

const KEY = "weir.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const wanted = () => localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");

/** "light" or "dark": the system's, until the user chooses. */
export const theme = store(wanted());

function apply() {
  document.documentElement.dataset.theme = wanted();
  theme.set(wanted());
}

export function switchTheme() {
  localStorage.setItem(KEY, theme.value === "dark" ? "light" : "dark");
  apply();
}

system.addEventListener("change", apply);
apply();
