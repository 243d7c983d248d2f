package dev.weir.csv;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;

/** The record errors of CSV input. Their reasons name the cause and never quote the input. */
final class CsvFailures {
  private static final String QUOTING_RULE =
      "Put the whole cell in quotes and double the quotes in it, or set quoting to false.";

  private CsvFailures() {}

  static WeirException ragged(int cells, int columns) {
    String counts =
        "the row has "
            + counted(cells, "cell")
            + ", but there "
            + (columns == 1 ? "is " : "are ")
            + counted(columns, "column");
    String cause =
        cells > columns
            ? "A cell that holds the delimiter, as a decimal comma may, must be in quotes."
            : "Give the row a cell for each column.";
    return undecodable(counts, cause + " If all rows fail, set delimiter or header_line.");
  }

  static WeirException unclosedQuote(int cell) {
    return undecodable("the quote that opens cell " + cell + " is not closed", QUOTING_RULE);
  }

  static WeirException textAfterQuote(int cell) {
    return undecodable("text follows the closing quote of cell " + cell, QUOTING_RULE);
  }

  static WeirException noRow() {
    return undecodable(
        "the message has no row, or only a header", "If messages have no header, set columns.");
  }

  /** Turns a header problem, which would stop a file, into a record error of one message. */
  static WeirException ofMessage(WeirException failure) {
    return Errors.DECODE_FAILED
        .because(requireNonNullElse(failure.field(ErrorField.REASON), "the header is not usable"))
        .with(ErrorField.SETTING, failure.field(ErrorField.SETTING))
        .with(ErrorField.REMEDY, failure.field(ErrorField.REMEDY));
  }

  static WeirException invalid(String value, String reason, String remedy) {
    return Errors.VALUE_INVALID
        .because(reason)
        .with(ErrorField.VALUE, value)
        .with(ErrorField.REMEDY, remedy);
  }

  private static WeirException undecodable(String reason, String remedy) {
    return Errors.DECODE_FAILED.because(reason).with(ErrorField.REMEDY, remedy);
  }

  private static String counted(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
