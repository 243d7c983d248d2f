package dev.weir.csv;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.framing.Encodings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The delimiter and column names of an input.
 *
 * @param names as written in the input, so they may be empty or repeated
 * @param maxCells more than the names if lines end in delimiters. The further cells are empty.
 * @param problem why no row of the input can be read
 */
record CsvHeader(byte delimiter, List<String> names, int maxCells, @Nullable Problem problem)
    implements Preamble {

  static CsvHeader unusable(String reason) {
    String remedy = "Set header_line, or columns if there is no header.";
    return new CsvHeader(
        Delimiters.COMMA, List.of(), 0, new Problem("header_line", reason, remedy));
  }

  static @Nullable Problem problemOf(SampleRow row, boolean mayBeRecord, CsvSettings settings) {
    String text = SampleRow.textOf(row.frame());
    if (settings.columns().isEmpty()
        && (text.indexOf(0) >= 0 || !Encodings.isUtf8(row.frame().bytes()))) {
      return new Problem(
          "encoding", "the header is not valid " + settings.encoding(), Encodings.REMEDY);
    }
    if (row.frame().defect() != null
        || row.frame().bytes().remaining() > settings.maxRecordSize()) {
      return new Problem(
          "max_record_size", "the header is larger than max_record_size", "Raise max_record_size.");
    }
    if (row.cells().size() == CsvCursor.MAX_CELLS) {
      return new Problem(
          "delimiter",
          "the header has " + CsvCursor.MAX_CELLS + " columns or more",
          "Check the delimiter and the line endings.");
    }
    if (!row.wellQuoted()) {
      return new Problem(
          "quoting", "the header is badly quoted", "Correct it, or set quoting to false.");
    }
    return mayBeRecord
        ? new Problem(
            "columns",
            "the first row has numbers or dates like a record, so there may be no header",
            "If there is none, set columns, or header to false. Otherwise set header to true.")
        : null;
  }

  /** A problem that affects a whole input, and the setting that solves it. */
  record Problem(String setting, String reason, String remedy) {
    WeirException toFailure() {
      return Errors.CONFIGURATION_INVALID
          .because(reason)
          .with(ErrorField.SETTING, setting)
          .with(ErrorField.REMEDY, remedy);
    }
  }
}
