package dev.weir.csv;

/** The format {@code tsv}. */
public final class TsvFormatFactory extends DelimitedFormatFactory {
  public TsvFormatFactory() {
    super(Delimiters.TAB);
  }
}
