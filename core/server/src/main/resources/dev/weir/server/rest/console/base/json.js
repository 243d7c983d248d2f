// JSON whose numbers keep their digits: a double would change 9007199254740993 and 1.10.

export function parseExactly(text) {
  return JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" && String(value) !== source ? JSON.rawJSON(source) : value,
  );
}

/** Undefined unless the text is one JSON object or array. */
export function parseContainer(text) {
  try {
    const value = parseExactly(text);
    return isContainer(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const isContainer = (value) =>
  typeof value === "object" && value !== null && !JSON.isRawJSON(value);

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
