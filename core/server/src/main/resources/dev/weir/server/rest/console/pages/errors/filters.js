import { now } from "../../base/api.js";
import { tags } from "../../base/elements.js";
import { dateTime } from "../../base/format.js";
import { linkTo } from "../../base/router.js";

const { a, div, input, label, option, select } = tags;

const MINUTE = 60_000;
const PERIODS = { "15 minutes": 15 * MINUTE, hour: 60 * MINUTE, "24 hours": 1440 * MINUTE };

/** The parameters of an address that choose records. */
export const filterOf = ({ id, stage, code, field, since }) => ({ id, stage, code, field, since });

export const isFiltered = (filter) => Object.values(filter).some((value) => value != null);

export function Filters({ pipeline, filter, groups }) {
  function choose(key, value) {
    location.hash = linkTo(pipeline.name, "errors", { ...filter, [key]: value });
  }

  /** A stage that the file no longer has, or a value from a link, is offered too. */
  function menu(title, key, more = []) {
    const given = [...more, ...groups.map((group) => group[key] ?? ""), filter[key]];
    const values = [undefined, ...new Set(given.filter((value) => value !== undefined))];
    const onChange = ({ target }) => choose(key, values[target.value]);
    return label(
      "field",
      title,
      select(
        { value: values.indexOf(filter[key]), onChange },
        values.map((value, at) => option({ value: at }, value === "" ? "None" : (value ?? "Any"))),
      ),
    );
  }

  function onPeriod({ target }) {
    const millis = PERIODS[target.value];
    choose("since", millis && new Date(now() - millis).toISOString());
  }

  return div(
    { class: "filters", role: "search" },
    menu(
      "Stage",
      "stage",
      pipeline.stages.map(({ name }) => name),
    ),
    menu("Code", "code"),
    menu("Field", "field"),
    label(
      "field",
      "Time",
      select(
        { value: filter.since ? "since" : "any", onChange: onPeriod },
        option({ value: "any" }, "Any"),
        Object.keys(PERIODS).map((period) => option({ value: period }, `Last ${period}`)),
        Date.parse(filter.since) > 0 &&
          option({ value: "since", disabled: true }, `Since ${dateTime(filter.since)}`),
      ),
    ),
    label(
      "field",
      "Id",
      input({
        key: filter.id,
        defaultValue: filter.id ?? "",
        placeholder: "Any",
        onChange: ({ target }) => choose("id", target.value.trim() || undefined),
      }),
    ),
    isFiltered(filter) &&
      a({ class: "button quiet", href: linkTo(pipeline.name, "errors") }, "Clear filters"),
  );
}
