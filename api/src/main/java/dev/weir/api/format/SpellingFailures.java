package dev.weir.api.format;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;

/** Creates the failures of {@link Spellings}, whose remedies depend on where the text is from. */
enum SpellingFailures {
  /** The input's format has settings for how values are spelled. */
  FORMAT_SETTINGS,
  /** The format has no such settings, so the remedy is a cast step. */
  STEPS;

  static WeirException invalid(Object value, String reason, String remedy) {
    return Errors.VALUE_INVALID
        .because(reason)
        .with(ErrorField.VALUE, value.toString())
        .with(ErrorField.REMEDY, remedy);
  }

  WeirException notANumber(String text, String reason) {
    return invalid(
        text,
        reason,
        "Write it like -12, 3.5 or 1e6, without a unit or currency."
            + (this == STEPS ? "" : " If it stands for no value, add it to null_values."));
  }

  WeirException needsSeparator(String text, String reason) {
    return needs(
        "decimal_separator",
        text,
        reason,
        "to '.' or ',', and name the column in types",
        "Write it with a decimal point and no other separator, and a whole number without decimals");
  }

  WeirException needsPattern(String text, String reason) {
    return needs(
        "date_format",
        text,
        reason,
        "to its pattern, such as dd/MM/yyyy or MM/dd/yy. If it stands for no value, add it to null_values",
        "Write it like 2024-01-31 or 2024-01-31T12:30:00Z, or read it by a cast with a pattern");
  }

  WeirException needsZone(String text) {
    return needs(
        "timezone",
        text,
        "the time is ambiguous: it has no offset",
        "to its zone, such as UTC, or make the type local_timestamp",
        "Write it with Z or an offset, or read it by a cast with a zone");
  }

  private WeirException needs(
      String setting, String text, String reason, String howToSet, String otherwise) {
    return this == STEPS
        ? invalid(text, reason, otherwise + ".")
        : invalid(text, reason, "Set " + setting + " " + howToSet + ".")
            .with(ErrorField.SETTING, setting);
  }
}
