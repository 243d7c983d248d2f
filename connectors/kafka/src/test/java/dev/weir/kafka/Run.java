package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** One process's connection to a source, with the readers that a test has opened on it. */
final class Run implements AutoCloseable {
  private final TestContext context;
  private final SourceConnection connection;
  private final List<DrivenReader> readers = new ArrayList<>();

  /** On a machine that has not run the pipeline before. */
  Run(KafkaSourceSettings.Builder settings) {
    this(settings, newStateDirectory());
  }

  Run(KafkaSourceSettings.Builder settings, Path stateDirectory) {
    context = new TestContext(stateDirectory);
    connection = new KafkaSource(settings.build()).connect(context);
  }

  /** What a finite run with one worker delivers and commits. */
  static List<PolledBatch> deliverAll(KafkaSourceSettings.Builder settings) {
    return deliverAll(settings, newStateDirectory());
  }

  static List<PolledBatch> deliverAll(KafkaSourceSettings.Builder settings, Path stateDirectory) {
    try (Run run = new Run(settings.untilEnd(), stateDirectory)) {
      return run.open().deliverToEnd();
    }
  }

  private static Path newStateDirectory() {
    return Path.of("target", "state", UUID.randomUUID().toString());
  }

  /** Polls until that many payloads have come. */
  static List<PolledBatch> take(DrivenReader reader, int count) {
    List<PolledBatch> batches = new ArrayList<>();
    for (int taken = 0; taken < count; taken += batches.getLast().payloads().size()) {
      batches.add(reader.nextWithPayloads());
    }
    return batches;
  }

  /** Keeps a reader in its group, with every lane paused, until {@code done}. */
  static void pauseUntil(DrivenReader reader, BooleanSupplier done) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> {
              assertThat(reader.pollWantingNothing(Duration.ofMillis(10))).isEmpty();
              return done.getAsBoolean();
            });
  }

  /** Opens the next worker's reader. */
  DrivenReader open() {
    readers.add(new DrivenReader(connection, readers.size()));
    return readers.getLast();
  }

  List<String> topics() {
    return connection.topics();
  }

  Double lag(Lane lane) {
    return metric("etl_source_lag_records", lane);
  }

  Double metric(String name, Lane lane) {
    return context.metric(name, Map.of("lane", lane.toString()));
  }

  @Override
  public void close() {
    readers.forEach(DrivenReader::close);
    connection.close();
  }
}
