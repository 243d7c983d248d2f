// Preact, with a function for each tag. A string among the children is always text, never markup.

export const { h, render } = globalThis.preact;
export const { useEffect, useLayoutEffect, useMemo, useRef, useState } = globalThis.preactHooks;

/** `tags.div("card", ...children)`. The first argument is the class, or all the attributes. */
export const tags = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (attributes, ...children) =>
        h(name, typeof attributes === "string" ? { class: attributes } : attributes, ...children),
  },
);

/** Joins the names that are not false. */
export const classes = (...names) => names.filter(Boolean).join(" ");
