package dev.weir;

import static org.awaitility.Awaitility.await;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A sink, a data directory and a captured log, and pipelines that do not wait long for anything.
 */
abstract class PipelineFixture {
  private static final Logger LOG = Logger.getLogger("dev.weir");

  @TempDir Path data;
  final ScriptedSink sink = new ScriptedSink();
  final List<String> log = new CopyOnWriteArrayList<>();

  private final Handler capture =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          log.add(record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  record Item(long id) {}

  @BeforeEach
  void captureLog() {
    LOG.setUseParentHandlers(false);
    LOG.addHandler(capture);
  }

  @AfterEach
  void releaseLog() {
    LOG.removeHandler(capture);
    LOG.setUseParentHandlers(true);
  }

  <T> Pipeline<T> pipeline(Source source, Class<T> type) {
    return Pipeline.named("test")
        .from(source, Json.lines(type))
        .dataDirectory(data)
        .checkpoint(CheckpointSettings.DEFAULT.withInterval(millis(10)))
        .retry(new RetrySettings(millis(1), millis(2), 3, Duration.ofSeconds(30)))
        .recovery(RecoverySettings.DEFAULT.withDelays(millis(10), millis(40)));
  }

  Pipeline<Item> itemsToSink(Source source) {
    return pipeline(source, Item.class).to(sink, Item.class);
  }

  List<ErrorRecord> storedErrors() {
    try (Stream<ErrorRecord> records = ErrorFiles.of(data, "test").read()) {
      return records.toList();
    }
  }

  static ExitReport finish(Pipeline<?> pipeline) {
    return pipeline.start().await();
  }

  /** The payloads of the items from {@code from} up to {@code to}. */
  static List<String> items(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "{\"id\":" + id + "}").toList();
  }

  /** A finite lane of the items from 0. */
  static MemorySource itemSource(int count) {
    return new MemorySource(1).add(0, items(0, count)).end();
  }

  static List<Object> ids(int from, int to) {
    return LongStream.range(from, to).<Object>mapToObj(id -> id).toList();
  }

  static Predicate<Row> hasId(long id) {
    return row -> row.get("id").equals(id);
  }

  static Duration millis(long millis) {
    return Duration.ofMillis(millis);
  }

  static void eventually(Callable<Boolean> condition) {
    await().pollInterval(millis(5)).atMost(Duration.ofSeconds(30)).until(condition);
  }
}
