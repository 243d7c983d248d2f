import { classes, tags, useLayoutEffect, useRef } from "../base/elements.js";
import { icon } from "./icon.js";

const { button, dialog, div, footer, h2 } = tags;

/** `look` is any of primary, danger, quiet and small. Other properties are attributes. */
export function Button({ look, icon: name, children, ...attributes }) {
  return button(
    { type: "button", class: classes("button", look), ...attributes },
    name && icon(name),
    children,
  );
}

/** As a button's `ref`, focuses the button when it appears. */
export const focusButton = (component) => component?.base.focus();

/** A choice of one option. `options` maps each value to its label. */
export function Choice({ label, options, value, onChange }) {
  return div(
    { class: "choice", role: "group", "aria-label": label },
    Object.entries(options).map(([each, text]) =>
      button(
        { type: "button", "aria-pressed": each === value, onClick: () => onChange(each) },
        text,
      ),
    ),
  );
}

/** A modal dialog, open while it is rendered. Escape calls `onClose`, unless it `isBusy`. */
export function Dialog({ title, actions, isBusy, onClose, children }) {
  const element = useRef();
  useLayoutEffect(() => {
    const modal = element.current;
    modal.showModal();
    return () => modal.close();
  }, []);
  function onCancel(event) {
    event.preventDefault();
    if (!isBusy) {
      onClose();
    }
  }
  return dialog(
    {
      ref: element,
      "aria-labelledby": "dialog-title",
      closedby: isBusy ? "none" : "closerequest",
      onCancel,
    },
    h2({ id: "dialog-title" }, title),
    div({ class: "stack tight", "aria-live": "polite" }, children),
    footer("row end", actions),
  );
}
