package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import dev.weir.clickhouse.ClickHouseSettings.Shard;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.ClickHouseServer;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Two shards, and a third server whose {@code Distributed} tables span them. */
final class ClusterIT {
  private static final String PASSWORD = "pä:ss word";
  private static final String KEYED =
      """
      id Int64, i8 Int8, i16 Int16, i32 Int32, u8 UInt8, u64 UInt64, s LowCardinality(String),
      f FixedString(2), u UUID
      """;
  private static final List<String> KEYS =
      List.of(
          "id",
          "i8",
          "i16",
          "`i32`",
          "u8",
          "u64",
          "intHash64(i16)",
          "cityHash64(i8)",
          "cityHash64(id, i32, u64)",
          "xxHash64(s)",
          "xxHash64(f, i16, u, id)");

  @AutoClose private static ClickHouseServer light;
  @AutoClose private static ClickHouseServer heavy;
  @AutoClose private static ClickHouseServer front;

  @BeforeAll
  static void start() {
    CompletableFuture<ClickHouseServer> other =
        CompletableFuture.supplyAsync(ClickHouseServer::start);
    light = ClickHouseServer.start();
    heavy = other.join();
    front =
        ClickHouseServer.builder()
            .user("writer", PASSWORD, "INSERT ON default.*")
            .user("reader", PASSWORD, "SELECT ON default.*")
            .cluster(
                "pair", new ClickHouseServer.Shard(light, 2), new ClickHouseServer.Shard(heavy, 5))
            .start();
  }

  @TestFactory
  Stream<DynamicTest> rowsArePlacedAsADistributedTablePlacesThem() {
    TestTable local = onBothShards("via String, " + KEYED);
    List<Row> rows = keyedRows();
    for (String key : KEYS) {
      writeToShards(
          local, key, rows.stream().map(row -> row.with("via", "direct " + key)).toList());
      try (DrivenSink<Row> sink = distributed(local, "via String, " + KEYED, key).open(Row.class)) {
        sink.deliver(rows.stream().map(row -> row.with("via", "forwarded " + key)).toList());
      }
    }
    Map<String, String> onLight =
        local
            .query("SELECT via, arraySort(groupArray(id)) FROM $t GROUP BY via")
            .lines()
            .map(line -> line.split("\t"))
            .collect(Collectors.toMap(cells -> cells[0], cells -> cells[1]));

    assertThat(local.count() + new TestTable(heavy, local.name()).count())
        .isEqualTo(2L * KEYS.size() * rows.size());
    return KEYS.stream()
        .map(
            key ->
                DynamicTest.dynamicTest(
                    key,
                    () ->
                        assertThat(onLight.get("direct " + key))
                            .as(key)
                            .isNotNull()
                            .isEqualTo(onLight.get("forwarded " + key))));
  }

  @Test
  void aKeyThatCannotBeComputedExactlyIsRefusedAtStart() {
    TestTable table =
        TestTable.create(light, KEYED + ", n Nullable(Int8)", TestTable.DEDUPLICATING);

    for (String key : List.of("s", "n", "missing", "cityHash64(s)")) {
      assertThatThrownBy(() -> TestTable.open(table.settings().shardBy(key), Row.class))
          .hasMessageContainingAll("core.configuration.invalid", "setting: shard_by", "field: ");
    }
  }

  @Test
  @Tag("one-bad-row")
  void aDistributedTableIsNeverSplitButDeduplicates() {
    TestTable local = onBothShards("id Int64, CONSTRAINT c CHECK id != 3");
    try (DrivenSink<Row> sink = distributed(local, "id Int64", "id").open(Row.class)) {
      Block good = sink.seal(List.of(Row.of("id", 0L), Row.of("id", 2L)));
      sink.write(good, local.name());
      sink.write(good, local.name());
      assertThat(local.select("id")).containsExactly("0");

      assertThatThrownBy(() -> sink.deliver(List.of(Row.of("id", 1L), Row.of("id", 3L))))
          .hasMessageContaining("clickhouse.insert.partial");
      assertThat(sink.deliver(List.of(Row.of("id", 3L)))).containsOnlyKeys(0);
    }
  }

  @Test
  @Tag("safe-output")
  void credentialsAreCheckedAndNeverShown() {
    TestTable table = TestTable.create(front, "id Int8", TestTable.DEDUPLICATING);
    AtomicReference<String> password = new AtomicReference<>(PASSWORD);
    ClickHouseSettings.Builder settings = table.settings().password(Secret.from(password::get));
    List<Row> rows = List.of(Row.of("id", 1L));
    try (DrivenSink<Row> writer = TestTable.open(settings.user("writer"), Row.class);
        DrivenSink<Row> reader = TestTable.open(settings.user("reader"), Row.class)) {
      assertThat(writer.deliver(rows)).isEmpty();
      assertThatThrownBy(() -> reader.deliver(rows)).hasMessageContaining("auth.permission.denied");

      password.set("revoked");
      WeirException failure = catchThrowableOfType(WeirException.class, () -> writer.deliver(rows));
      assertThat(failure.descriptor()).isEqualTo(Errors.CREDENTIALS_INVALID);
      assertThat(failure.explain(ErrorField.Visibility.RECORD_CONTENT)).doesNotContain("revoked");
    }
    assertThatThrownBy(() -> TestTable.open(settings.user("default"), Row.class))
        .hasMessageContaining("auth.credentials.invalid");
  }

  @Test
  @Tag("at-least-once")
  void aFrozenReplicaTimesOutAndTheResendIsStoredOnce() {
    TestTable table = onBothShards("id Int64");
    ClickHouseSettings.Builder settings =
        ClickHouseSettings.builder()
            .table(table.name())
            .shard(Shard.of(light.url(), heavy.url()))
            .requestTimeout(Duration.ofSeconds(4));
    try (DrivenSink<Row> sink = TestTable.open(settings, Row.class)) {
      Block block = sink.seal(List.of(Row.of("id", 1L)));
      light.freeze();
      try {
        assertThatThrownBy(() -> sink.write(block, table.name()))
            .hasMessageContaining("transport.response.timeout");
        sink.refresh();
      } finally {
        light.thaw();
      }
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptionsInstanceOf(WeirException.class)
          .until(() -> sink.write(block, table.name()).equals(WriteResult.WRITTEN));
    }
    assertThat(table.count()).isEqualTo(1);
  }

  private static void writeToShards(TestTable table, String key, List<Row> rows) {
    ClickHouseSettings.Builder settings =
        ClickHouseSettings.builder()
            .table(table.name())
            .shard(Shard.of(light.url()).withWeight(2))
            .shard(Shard.of(heavy.url()).withWeight(5))
            .shardBy(key);
    try (SinkConnection<NativeBlock> connection = TestTable.connect(settings)) {
      Table<NativeBlock> described = connection.describe();
      Table.ShardKey placement = described.shardKey();
      Function<Row, Row> keyOf =
          Binder.keyReader(Shape.of(Row.class), described, placement.columns());
      Encoder<Row, NativeBlock> encoder = Binder.encoders(Shape.of(Row.class), described).get();
      for (int shard = 0; shard < 2; shard++) {
        for (Row row : rows) {
          if (placement.shardOf(keyOf.apply(row)) == shard) {
            encoder.encode(row);
            encoder.builder().endRow();
          }
        }
        connection.shards().get(shard).getFirst().write(encoder.builder().seal(), key);
      }
    }
  }

  private static List<Row> keyedRows() {
    Random random = new Random(7);
    return LongStream.generate(random::nextLong)
        .limit(100)
        .mapToObj(
            id ->
                Row.of(
                    "id",
                    id,
                    "i8",
                    id >> 56,
                    "i16",
                    id >> 48,
                    "i32",
                    id >> 32,
                    "u8",
                    id & 0xFF,
                    "u64",
                    new BigInteger(64, random),
                    "s",
                    "é".repeat(random.nextInt(40)) + id,
                    "f",
                    String.valueOf(random.nextInt(20)),
                    "u",
                    new UUID(id, random.nextLong())))
        .toList();
  }

  /** Returns the table on the light shard. */
  private static TestTable onBothShards(String columns) {
    TestTable table = TestTable.create(light, columns, TestTable.DEDUPLICATING);
    new TestTable(heavy, table.name()).define(columns, TestTable.DEDUPLICATING);
    return table;
  }

  private static TestTable distributed(TestTable local, String columns, String key) {
    return TestTable.create(
        front, columns, "Distributed(pair, default, %s, %s)".formatted(local.name(), key));
  }
}
