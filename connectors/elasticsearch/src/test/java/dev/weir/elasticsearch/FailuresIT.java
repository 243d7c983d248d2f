package dev.weir.elasticsearch;

import static dev.weir.elasticsearch.OnServer.deliver;
import static dev.weir.elasticsearch.OnServer.drive;
import static dev.weir.elasticsearch.OnServer.failureOf;
import static dev.weir.elasticsearch.OnServer.sink;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testservers.Ports;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Product.class)
@Tag("outage-is-not-bad-data")
final class FailuresIT {
  private static final Row ROW = Row.of("n", 1L);

  private final OnServer on;

  FailuresIT(Product product) {
    on = new OnServer(SearchServer.shared(product));
  }

  @ParameterizedTest
  @ValueSource(strings = {"write", "read_only_allow_delete"})
  void aBlockedIndexIsWaitedFor(String block) {
    String settings = "/" + on.index() + "/_settings";
    on.create("{'settings': {'index.blocks.%s': true}}".formatted(block));

    assertHeals(
        ElasticsearchErrors.INDEX_BLOCKED,
        () -> on.call("PUT", settings, "{'index.blocks.%s': null}".formatted(block)));
  }

  @Test
  void aClosedIndexIsWaitedFor() {
    on.create("");
    on.call("POST", "/" + on.index() + "/_close", "");

    assertHeals(
        ElasticsearchErrors.INDEX_BLOCKED, () -> on.call("POST", "/" + on.index() + "/_open", ""));
  }

  @Test
  void theLimitOfShardsIsWaitedFor() {
    setOnCluster("cluster.max_shards_per_node", "1");
    try {
      assertHeals(
          ElasticsearchErrors.SHARD_LIMIT,
          () -> setOnCluster("cluster.max_shards_per_node", "null"));
    } finally {
      setOnCluster("cluster.max_shards_per_node", "null");
    }
  }

  @Test
  void anIndexThatNobodyCreatesIsNotFound() {
    setOnCluster("action.auto_create_index", "false");
    try {
      assertThat(failureOf(() -> deliver(on.settings().createIndex(false), ROW)).descriptor())
          .isEqualTo(Errors.NOT_FOUND);
    } finally {
      setOnCluster("action.auto_create_index", "null");
    }
  }

  @Test
  void aMissingIngestPipelineStops() {
    on.create("{'settings': {'index.default_pipeline': 'missing'}}");

    assertThat(failureOf(() -> deliver(on.settings(), ROW)).descriptor())
        .isEqualTo(ElasticsearchErrors.WRITE_REFUSED);
  }

  @Test
  @Tag("at-least-once")
  void aLostReplyAndADeadNodeMakeNoDuplicates(@TempDir Path data) throws IOException {
    try (BulkProxy proxy = new BulkProxy(on.server())) {
      proxy.faults.add(
          (request, server) -> {
            var _ = server.apply(request);
            return null;
          });
      var settings = on.settings().url("http://127.0.0.1:" + Ports.free(), proxy.url());

      ExitReport report =
          Pipeline.named("lost")
              .from(MemorySource.of("{\"n\": 1}", "{\"n\": 1}"), Json.lines(Row.class))
              .to(sink(settings), Row.class)
              .dataDirectory(data)
              .start()
              .await();

      assertThat(report.exitCode()).isZero();
      assertThat(report.counts().errors()).isZero();
      assertThat(proxy.bulkRequests).hasSizeGreaterThan(1);
      assertThat(on.documents()).containsExactly(ROW, ROW);
    }
  }

  @Test
  @Tag("at-least-once")
  void afterPartial429sEachIdEndsAtItsLastGoodRow() throws IOException {
    try (BulkProxy proxy = new BulkProxy(on.server());
        DrivenSink<Row> sink = drive(on.settings().url(proxy.url()).id(row -> row.get("id")))) {
      proxy.faults.add(BulkProxy.busyFor(Set.of(0, 3, 4, 5, 6)));
      proxy.faults.add(BulkProxy.busyFor(Set.of(1)));
      List<Row> rows = new ArrayList<>();
      for (String id : List.of("a", "b", "c", "d")) {
        rows.add(Row.of("id", id, "n", 1L));
        rows.add(Row.of("id", id, "n", id.equals("d") ? "bad" : 2L));
      }
      Block block = sink.seal(rows);

      assertThat(failureOf(() -> sink.write(block, "t")).descriptor())
          .isEqualTo(Errors.QUEUE_SATURATED);
      assertThat(((WriteResult.RowsRejected) sink.write(block, "t")).rows()).containsOnlyKeys(7);

      assertThat(proxy.bulkRequests).map(body -> body.lines().count() / 2).containsExactly(8L, 4L);
      assertThat(on.documents())
          .containsExactlyInAnyOrder(rows.get(1), rows.get(3), rows.get(5), rows.get(6));
    }
  }

  @Test
  @Tag("at-least-once")
  void aRequestThatWasGivenUpCannotUndoALaterOne() throws IOException {
    try (BulkProxy proxy = new BulkProxy(on.server());
        DrivenSink<Row> sink = drive(on.settings().url(proxy.url()).id(_ -> "a"))) {
      proxy.faults.add((_, _) -> null);
      Block old = sink.seal(List.of(ROW));
      assertThat(failureOf(() -> sink.write(old, "t")).descriptor())
          .isEqualTo(Errors.CONNECTION_FAILED);
      sink.write(old, "t");
      sink.deliver(List.of(Row.of("n", 2L)));

      on.server().call("POST", "/" + on.index() + "/_bulk", proxy.bulkRequests.getFirst());

      assertThat(on.documents()).containsExactly(Row.of("n", 2L));
    }
  }

  @Test
  @Tag("no-silent-drop")
  void aVersionFromTheFutureIsNoDelivery() {
    on.call("PUT", "/" + on.index() + "/_doc/a?version_type=external&version=" + (1L << 60), "{}");

    assertThat(failureOf(() -> deliver(on.settings().id(_ -> "a"), ROW)).descriptor())
        .isEqualTo(ElasticsearchErrors.VERSION_AHEAD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>Welcome</html>", "{\"items\": []}"})
  @Tag("no-silent-drop")
  void aReplyWithoutEachItemIsNoDelivery(String reply) throws IOException {
    try (BulkProxy proxy = new BulkProxy(on.server())) {
      proxy.faults.add((_, _) -> reply);

      assertThat(failureOf(() -> deliver(on.settings().url(proxy.url()), ROW)).descriptor())
          .isEqualTo(Errors.BODY_INVALID);
    }
  }

  private void assertHeals(ErrorDescriptor expected, Runnable mend) {
    try (DrivenSink<Row> sink = drive(on.settings())) {
      Block block = sink.seal(List.of(ROW));
      WeirException failure = failureOf(() -> sink.write(block, "t"));
      assertThat(failure.descriptor()).isEqualTo(expected);
      assertThat(failure.failureClass()).isEqualTo(FailureClass.RETRYABLE);
      mend.run();
      assertThat(sink.write(block, "t")).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(on.documents()).containsExactly(ROW);
  }

  private void setOnCluster(String name, String value) {
    on.call("PUT", "/_cluster/settings", "{'persistent': {'%s': %s}}".formatted(name, value));
  }
}
