package dev.weir;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorLines;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.file.FileSink;
import dev.weir.file.FileSinkSettings;
import dev.weir.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Error records as JSON Lines files, which is the default error destination. The files are synced
 * before their records count as delivered, only their owner can read them, and Weir never deletes
 * them: at the total size, the pipeline stops.
 */
public final class ErrorFiles {
  /** A short linger, since commits wait for it; large batches, since each is synced. */
  static final Batching BATCHING = new Batching(10_000, 8 << 20, Duration.ofMillis(50));

  private static final long MAX_TOTAL_SIZE = 10L << 30;

  private final FileSink sink;

  /** Files with other settings; start from {@link #settings}. */
  public ErrorFiles(FileSinkSettings settings) {
    this.sink = new FileSink(settings, new ErrorLines());
  }

  /** The files that a pipeline has by default. */
  public static ErrorFiles of(Path dataDirectory, String pipeline) {
    return new ErrorFiles(settings(dataDirectory.resolve(pipeline).resolve("errors")).build());
  }

  /** The default settings, for another folder. */
  public static FileSinkSettings.Builder settings(Path directory) {
    return FileSinkSettings.builder()
        .directory(directory)
        .prefix("errors")
        .maxTotalSize(MAX_TOTAL_SIZE)
        .batch(BATCHING);
  }

  /** The sink to pass to {@link Pipeline#errorsTo}. */
  public Sink sink() {
    return sink;
  }

  /** The size of all the files together. */
  public long sizeInBytes() {
    return sink.files().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  /**
   * The stored records, oldest first, each with its original. A record whose payload was read twice
   * comes twice, with the same id. It is safe while the pipeline runs. Close the stream after use.
   */
  public Stream<ErrorRecord> read() {
    return sink.files().stream().flatMap(ErrorFiles::read);
  }

  private static Stream<ErrorRecord> read(Path file) {
    AtomicReference<@Nullable ErrorRecord> lastWithOriginal = new AtomicReference<>();
    Function<String, Row> parser = Json.storedParser();
    return FileSink.wholeLines(file)
        .map(line -> parse(parser, line, file))
        .map(
            record -> {
              if (record.original() != null) {
                lastWithOriginal.set(record);
              }
              return record.sharingOriginalOf(lastWithOriginal.get());
            });
  }

  private static ErrorRecord parse(Function<String, Row> parser, String line, Path file) {
    try {
      return ErrorRows.fromRow(parser.apply(line));
    } catch (WeirException e) {
      WeirException failure =
          e.failureClass() == FailureClass.RECORD ? Errors.STATE_CORRUPTED.causedBy(e) : e;
      throw failure.with(ErrorField.FILE, file);
    }
  }
}
