package dev.weir.benchmarks.debezium;

import dev.weir.benchmarks.changes.Arrivals;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The embedded engine at its cheapest: Connect's own structs, never serialised, in large batches.
 * The arguments are those of {@code WeirJob}, and then any properties as {@code name=value}.
 */
public final class DebeziumJob {
  private static final String TUNING =
      """
      name=orders
      topic.prefix=orders
      connector.class=io.debezium.connector.postgresql.PostgresConnector
      plugin.name=pgoutput
      database.hostname=127.0.0.1
      database.dbname=postgres
      table.include.list=public.orders
      publication.name=orders
      publication.autocreate.mode=disabled
      offset.storage=org.apache.kafka.connect.storage.FileOffsetBackingStore
      offset.flush.interval.ms=5000
      max.batch.size=8192
      max.queue.size=32768
      poll.interval.ms=10
      snapshot.fetch.size=20000
      snapshot.max.threads=2
      record.processing.threads=1
      tombstones.on.delete=false
      extended.headers.enabled=false
      statistics.metrics.enabled=false
      """;

  private DebeziumJob() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Properties properties = new Properties();
    properties.load(new StringReader(TUNING));
    properties.setProperty("database.port", arguments[0]);
    properties.setProperty("database.user", arguments[1]);
    properties.setProperty("database.password", arguments[2]);
    properties.setProperty("slot.name", arguments[3]);
    properties.setProperty("offset.storage.file.filename", arguments[4] + "/offsets");
    List<String> overrides = List.of(arguments).subList(6, arguments.length);
    properties.load(new StringReader(String.join("\n", overrides)));
    Arrivals arrivals = new Arrivals(Long.parseLong(arguments[5]));
    Semaphore betweenBatches = new Semaphore(1);
    try (DebeziumEngine<RecordChangeEvent<SourceRecord>> engine =
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
            .using(properties)
            .using(DebeziumJob::exitOnFailure)
            .notifying(
                (events, committer) -> {
                  betweenBatches.acquire();
                  try {
                    consume(events, committer, arrivals);
                  } finally {
                    betweenBatches.release();
                  }
                })
            .build()) {
      Thread.ofPlatform().daemon().start(engine);
      arrivals.await();
      // Closing interrupts the consumer, which must first have marked its last batch.
      betweenBatches.acquire();
      betweenBatches.release();
    }
    arrivals.print();
    System.exit(0);
  }

  /** Marking the last event of a batch is enough to commit it all. */
  private static void consume(
      List<RecordChangeEvent<SourceRecord>> events,
      DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer,
      Arrivals arrivals)
      throws InterruptedException {
    for (RecordChangeEvent<SourceRecord> event : events) {
      SourceRecord record = event.record();
      Struct after = ((Struct) record.value()).getStruct("after");
      long id = ((Struct) record.key()).getInt64("id");
      arrivals.add(id, after == null ? 0 : after.getInt32("quantity"));
    }
    if (!events.isEmpty()) {
      committer.markProcessed(events.getLast());
    }
    committer.markBatchFinished();
  }

  private static void exitOnFailure(boolean success, String message, @Nullable Throwable error) {
    if (!success) {
      System.err.println(message + ": " + error);
      Runtime.getRuntime().halt(1);
    }
  }
}
