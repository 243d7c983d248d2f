package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.file.FileSource;
import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.testservers.ClickHouseServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replay into ClickHouse that is killed between a write and its acknowledgement. */
final class KilledReplayIT {
  private static final int ROWS = 12_000;
  private static final String TABLE = "killed_replay";
  private static final String STALLED = "stalled";

  record Order(long id) {}

  @Test
  @Tag("at-least-once")
  void nextReplayEndsWithEveryRowOnce(@TempDir Path folder) throws Exception {
    ClickHouseServer server = ClickHouseServer.shared();
    server.query(
        "CREATE OR REPLACE TABLE "
            + TABLE
            + " (id Int64) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100");
    Files.write(
        folder.resolve("orders.jsonl"),
        IntStream.range(0, ROWS).mapToObj(id -> "{\"id\":" + id + "}").toList());
    Sink sink = ClickHouseSink.of(server.url(), TABLE);
    pipeline(folder, sink, false).start().await();

    Process replay =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KilledReplayIT.class.getName(),
                folder.toString(),
                server.url().toString())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(replay.inputReader().lines().anyMatch(STALLED::equals)).isTrue();
    } finally {
      replay.destroyForcibly().waitFor();
    }

    try (StoredErrors errors = pipeline(folder, sink, true).storedErrors()) {
      long stored = Long.parseLong(server.query("SELECT count() FROM " + TABLE));
      assertThat(stored + errors.count(ErrorFilter.ALL))
          .as("rows that are stored and still listed count twice")
          .isGreaterThan(ROWS);
      assertThat(errors.replay(ReplayRequest.ALL).exitCode()).isZero();
      assertThat(errors.count(ErrorFilter.ALL)).isZero();
    }
    assertThat(server.query("SELECT count(), uniqExact(id) FROM " + TABLE))
        .isEqualTo(ROWS + "\t" + ROWS);
  }

  /** Replays until the second write is stored, and then waits to be killed. */
  public static void main(String[] arguments) {
    Sink sink = new Stalling(ClickHouseSink.of(arguments[1], TABLE));
    pipeline(Path.of(arguments[0]), sink, true).storedErrors().replay(ReplayRequest.ALL);
  }

  private static Pipeline<Order> pipeline(Path folder, Sink sink, boolean fixed) {
    return Pipeline.named("orders")
        .from(FileSource.of(folder.resolve("orders.jsonl")), Json.lines(Order.class))
        .chain(
            (orders, _) -> orders.tryMap(order -> fixed ? order : refuse(), ErrorPolicy.TO_ERROR))
        .to(sink, Order.class)
        .errorLimit(ErrorLimit.NONE)
        .dataDirectory(folder.resolve("data"));
  }

  private static Order refuse() {
    throw new IllegalArgumentException("not yet");
  }

  private static final class Stalling implements Sink, SinkConnection<Block>, Replica<Block> {
    private final Sink sink;
    private SinkConnection<Block> connection;
    private int writes;

    Stalling(Sink sink) {
      this.sink = sink;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SinkConnection<?> connect(SinkContext context) {
      connection = (SinkConnection<Block>) sink.connect(context);
      return this;
    }

    @Override
    public WriteResult write(Block block, String token) {
      WriteResult result = connection.shards().getFirst().getFirst().write(block, token);
      if (++writes == 2) {
        System.out.println(STALLED);
        while (!Thread.interrupted()) {
          LockSupport.park();
        }
      }
      return result;
    }

    @Override
    public Batching batching() {
      return sink.batching();
    }

    @Override
    public Table<Block> describe() {
      return connection.describe();
    }

    @Override
    public List<List<Replica<Block>>> shards() {
      return List.of(List.of(this));
    }

    @Override
    public String name() {
      return "stalling";
    }

    @Override
    public String description() {
      return sink.description();
    }
  }
}
