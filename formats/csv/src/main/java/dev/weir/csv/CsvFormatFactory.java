package dev.weir.csv;

/** The format {@code csv}. */
public final class CsvFormatFactory extends DelimitedFormatFactory {
  public CsvFormatFactory() {
    super(Delimiters.COMMA);
  }
}
