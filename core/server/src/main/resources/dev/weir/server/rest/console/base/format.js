const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const CLOCK = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
const TIME = new Intl.DateTimeFormat("en", CLOCK);
const DATE_TIME = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", ...CLOCK });

export const whole = (number) => WHOLE.format(number);

export const compact = (number) => COMPACT.format(number);

/** A small number exactly, and a large one rounded. */
export const short = (number) => (number < 1e5 ? whole(number) : compact(number));

export const plural = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** In the browser's zone. */
export const clockTime = (time) => TIME.format(new Date(time));

export const dateTime = (time) => DATE_TIME.format(new Date(time));

/** The two largest units, such as "3m 20s". */
export function duration(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const parts = [
    [Math.floor(seconds / 86400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [seconds % 60, "s"],
  ];
  const largest = parts.findIndex(([amount]) => amount > 0);
  const shown = largest < 0 ? [[0, "s"]] : parts.slice(largest, largest + 2);
  return shown.map((part) => part.join("")).join(" ");
}

/** Records left if the source can tell, or else how long the oldest has waited for its commit. */
export function lag({ records, watermark_age_seconds: age }) {
  return records === null ? duration(age * 1000) : short(records);
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A connector's description without the folders of its path: "file:…/orders.csv". */
export const brief = (description) => description.replace(/(?<=:)\/(?!\/).*\//, "…/");

export const fileName = (path) => path.split(/[/\\]/).at(-1);
