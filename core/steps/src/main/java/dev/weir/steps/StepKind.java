package dev.weir.steps;

import java.util.Locale;

/** The steps that a file can name. */
enum StepKind {
  FILTER("Keeps the records for which this expression is true."),
  CHECK("Makes a record error of each record for which this expression is false."),
  SET("Replaces or adds fields, each from an expression. Later ones see earlier ones."),
  SELECT("Keeps only these fields: a list of names, or names with their expressions."),
  RENAME("Gives fields new names: old name, new name."),
  DROP("Removes these fields."),
  CAST("Converts fields to these types."),
  EXPLODE("Makes a record of each element of a list."),
  DEDUPE("Drops a record whose key a recent one had.");

  private final String description;

  StepKind(String description) {
    this.description = description;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  String description() {
    return description;
  }
}
