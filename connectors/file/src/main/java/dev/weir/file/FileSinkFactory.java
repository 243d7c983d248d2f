package dev.weir.file;

import dev.weir.api.Settings;
import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** The sink {@code file}. */
public final class FileSinkFactory implements SinkFactory<FileSinkSettings> {
  private static final Set<String> FOREIGN_ENDINGS =
      Set.of("parquet", "xlsx", "xls", "orc", "xml", "db");

  @Override
  public String name() {
    return "file";
  }

  @Override
  public Class<FileSinkSettings> settingsType() {
    return FileSinkSettings.class;
  }

  @Override
  public Sink create(FileSinkSettings settings, FactoryContext context) {
    Path path = settings.path();
    String extension =
        path == null ? "jsonl" : FileSeries.extensionOf(path).toLowerCase(Locale.ROOT);
    RowFormat format = settings.format();
    Settings.require(
        format != null || !FOREIGN_ENDINGS.contains(extension),
        "path",
        "has the ending of a format that the file sink does not write: change it, or set format");
    return new FileSink(settings, format == null ? context.writerFor(extension) : format);
  }
}
