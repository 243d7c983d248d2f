package dev.weir.file;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import java.nio.file.Path;
import java.util.Locale;

/** The sink {@code file}. */
public final class FileSinkFactory implements SinkFactory<FileSinkSettings> {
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
    String extension = path == null ? "jsonl" : FileSeries.extensionOf(path);
    RowFormat format = settings.format();
    return new FileSink(
        settings, format == null ? context.writerFor(extension.toLowerCase(Locale.ROOT)) : format);
  }
}
