package dev.weir.csv;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.framing.Encodings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the start of an input says about its rows.
 *
 * @param names as they are written, so they may be empty or the same
 * @param maxCells more than the names if lines end in delimiters. The further cells are empty.
 * @param problem why no row of the input can be read
 */
record Header(byte delimiter, List<String> names, int maxCells, @Nullable Problem problem)
    implements Preamble {

  static Header unusable(String reason) {
    String remedy = "Set header_line, or columns if there is no header.";
    return new Header(Delimiters.COMMA, List.of(), 0, new Problem("header_line", reason, remedy));
  }

  static @Nullable Problem problemOf(TopRow row, boolean mayBeRecord, CsvSettings settings) {
    String text = TopRow.textOf(row.frame());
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
    if (row.cells().size() == Cells.MAX_COUNT) {
      return new Problem(
          "delimiter",
          "the header has " + Cells.MAX_COUNT + " columns or more",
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

  /** A fault of a whole input, and the setting that deals with it. */
  record Problem(String setting, String reason, String remedy) {
    WeirException toFailure() {
      return Errors.CONFIGURATION_INVALID
          .because(reason)
          .with(ErrorField.SETTING, setting)
          .with(ErrorField.REMEDY, remedy);
    }
  }
}
