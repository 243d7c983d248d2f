package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.factory.FactoryContext;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.toolkit.disk.Disk;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes records of any struct to files that roll by size and age. A batch is on disk before it is
 * acknowledged, and a run never changes acknowledged data.
 */
public final class FileSink implements ByteSink {
  private static final Set<String> UNSUPPORTED_EXTENSIONS =
      Set.of("parquet", "xlsx", "xls", "orc", "xml", "db");

  private final FileSinkSettings settings;
  private final RowFormat format;
  private final FileSeries series;

  /** A sink that writes in {@code format}, unless the settings have one. */
  public FileSink(FileSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.format = Objects.requireNonNullElse(settings.format(), format);
    this.series = FileSeries.of(settings, this.format.fileExtension());
  }

  /** In a pipeline file, the path's extension chooses the format unless the settings have one. */
  @Connector("file")
  static FileSink create(FileSinkSettings settings, FactoryContext context) {
    if (settings.format() != null) {
      return new FileSink(settings, settings.format());
    }
    Path path = settings.path();
    String extension =
        path == null ? "jsonl" : FileSeries.extensionOf(path).toLowerCase(Locale.ROOT);
    Settings.require(
        !UNSUPPORTED_EXTENSIONS.contains(extension),
        "path",
        "has the ending of a format that the file sink does not write: change it, or set format");
    return new FileSink(settings, context.writerFor(extension));
  }

  @Override
  public RowFormat format() {
    return format;
  }

  @Override
  public Writer open(SinkContext context) {
    Path first = series.first();
    Settings.require(
        first == null || !Files.exists(first) || Files.isRegularFile(first),
        "path",
        "is a folder or a device: use the setting directory, or the sink stdout");
    AppendJournal journal = new AppendJournal(context.stateDirectory(), series);
    if (!context.isCheck()) {
      try {
        journal.undoTornAppend();
      } catch (IOException e) {
        throw Disk.writeFailure(series.directory(), 0, e);
      }
    }
    return new RollingWriter(settings, series, journal);
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public String description() {
    return "file:" + series.description();
  }

  @Override
  public Set<String> destinations() {
    return Set.of("file:" + FilePaths.absolute(series.at(Instant.EPOCH)).toUri());
  }

  public FileSinkSettings settings() {
    return settings;
  }

  /** An example of each form of file name that this sink uses. */
  Stream<Path> sampleNames() {
    return Stream.concat(Stream.ofNullable(series.first()), Stream.of(series.at(Instant.now())));
  }

  /** The files that this and earlier runs have written, oldest first. */
  public List<Path> files() {
    try {
      return series.list();
    } catch (IOException e) {
      throw Disk.readFailure(series.directory(), e);
    }
  }

  /**
   * The lines of a file, without their endings. A last line that has no ending was torn by a crash
   * or is being written; it was never acknowledged, and is left out. Close the stream after use.
   */
  public static Stream<String> wholeLines(Path file) {
    try {
      InputStream in = new BufferedInputStream(Files.newInputStream(file));
      return Stream.generate(() -> readLine(in, file))
          .takeWhile(Optional::isPresent)
          .map(Optional::orElseThrow)
          .onClose(() -> Disk.release(in));
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  /** The JDK's readers would also return a line that has no ending. */
  private static Optional<String> readLine(InputStream in, Path file) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      for (int next = in.read(); next != '\n'; next = in.read()) {
        if (next < 0) {
          return Optional.empty();
        }
        line.write(next);
      }
      return Optional.of(line.toString(UTF_8));
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }
}
