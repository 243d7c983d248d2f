package dev.weir.csv;

import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;

/** The CSV format, with any delimiter. */
public final class Csv {
  private Csv() {}

  /** Decodes rows into a Java record, or into {@link dev.weir.api.type.Row}s. */
  public static <T> Decoding<T> of(Class<T> type) {
    return of(type, CsvSettings.DEFAULT);
  }

  public static <T> Decoding<T> of(Class<T> type, CsvSettings settings) {
    return new Decoding<>(reader(settings), type);
  }

  /** Writes a header, and then each row. */
  public static RowFormat writer() {
    return writer(CsvSettings.DEFAULT);
  }

  @Connector("csv")
  public static RowFormat writer(CsvSettings settings) {
    return new CsvWriter(settings, Delimiters.COMMA);
  }

  @Connector("csv")
  static Format reader(CsvSettings settings) {
    return new CsvFormat(settings, Delimiters.COMMA);
  }

  @Connector("tsv")
  static Format tsvReader(CsvSettings settings) {
    return new CsvFormat(settings, Delimiters.TAB);
  }

  @Connector("tsv")
  static RowFormat tsvWriter(CsvSettings settings) {
    return new CsvWriter(settings, Delimiters.TAB);
  }
}
