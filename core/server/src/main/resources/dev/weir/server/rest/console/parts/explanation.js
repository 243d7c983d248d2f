/**
 * Lays out an error record's explanation, which is one line: `Message (name: value; name: value)`.
 * The `headline` is the message and the reason, and `details` are the other names and values.
 */
export function readExplanation(text) {
  const [, message, list] = text.match(/^(.*?) \(([a-z_]+: .*)\)$/s) ?? [];
  if (!list) {
    return { headline: text, details: [] };
  }
  const entries = list.split(/; (?=[a-z_]+: )/).map((entry) => entry.split(/: (.*)/s, 2));
  const reason = entries.find(([name]) => name === "reason");
  return {
    headline: reason ? `${message}: ${reason[1]}` : message,
    details: entries.filter((entry) => entry !== reason),
  };
}

export const headlineOf = (text) => readExplanation(text).headline;
