package dev.weir.csv;

import dev.weir.api.config.FormatFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** What {@code csv} and {@code tsv} share: all but the delimiter that they expect. */
abstract class DelimitedFormatFactory implements FormatFactory<CsvSettings> {
  private final byte usualDelimiter;

  DelimitedFormatFactory(byte usualDelimiter) {
    this.usualDelimiter = usualDelimiter;
  }

  @Override
  public String name() {
    return Delimiters.formatName(usualDelimiter);
  }

  @Override
  public Class<CsvSettings> settingsType() {
    return CsvSettings.class;
  }

  @Override
  public Format reader(CsvSettings settings) {
    return new CsvFormat(settings, usualDelimiter);
  }

  @Override
  public RowFormat writer(CsvSettings settings) {
    return new CsvWriter(settings, usualDelimiter);
  }

  @Override
  public List<String> fileExtensions() {
    return List.of(name());
  }
}
