import { useLayoutEffect, useState } from "./elements.js";

/** A value that outlives components. */
export function store(initial) {
  const listeners = new Set();
  return {
    value: initial,
    set(value) {
      this.value = value;
      listeners.forEach((listener) => listener(value));
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** The store's value. The component renders again when it changes. */
export function useStore(source) {
  const [value, setValue] = useState(source.value);
  useLayoutEffect(() => source.subscribe(setValue), [source]);
  return value;
}
