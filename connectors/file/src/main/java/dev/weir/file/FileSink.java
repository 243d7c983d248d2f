package dev.weir.file;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes records of any struct to files that roll by size. A batch is on disk before it is
 * acknowledged, and no run touches the files of another.
 */
public final class FileSink implements Sink {
  private final FileSinkSettings settings;
  private final RowFormat format;
  private final FileSeries series;

  public FileSink(FileSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = format;
    this.series = new FileSeries(settings.directory(), settings.prefix(), format.fileExtension());
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new RollingWriter(settings, series, new EncodedTable(format.openStream(context)));
  }

  @Override
  public Batching batching() {
    return settings.batching();
  }

  @Override
  public String description() {
    return "file:"
        + settings.directory().resolve(settings.prefix())
        + "-*."
        + format.fileExtension();
  }

  /** The files that this and earlier runs have written, oldest first. */
  public List<Path> files() {
    try {
      return series.list();
    } catch (IOException e) {
      throw Disk.readFailure(settings.directory(), e);
    }
  }

  /**
   * The lines of a file, without their endings. A last line that has no ending was torn by a crash
   * or is being written; it was never acknowledged, and is left out. Close the stream after use.
   */
  public static Stream<String> wholeLines(Path file) {
    return WholeLines.of(file);
  }
}
