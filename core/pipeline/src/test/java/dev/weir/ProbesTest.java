package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ProbesTest extends PipelineFixture {

  @Test
  void readinessFollowsTheSinkAndLivenessDoesNot() throws Exception {
    MemorySource source = new MemorySource(1);

    try (RunningPipeline running = itemsToSink(source).listen("127.0.0.1", 0).start()) {
      eventually(() -> get(running, "/readyz").statusCode() == 200);
      sink.always(SinkScript.UNREACHABLE);
      source.add(0, items(0, 1));

      eventually(() -> get(running, "/readyz").statusCode() == 503);
      assertThat(get(running, "/readyz").body())
          .isEqualTo("recovering transport.connection.failed\n");
      assertThat(get(running, "/healthz").statusCode()).isEqualTo(200);
      assertThat(get(running, "/other").statusCode()).isEqualTo(404);
      assertThat(get(running, "/metrics").body())
          .contains(
              "etl_pipeline_status{pipeline=\"test\",status=\"recovering\"} 1.0",
              "etl_sink_replica_healthy{pipeline=\"test\",replica=\"replica-0\",shard=\"0\",stage=\"sink\"} 0.0");
      eventually(
          () -> value(running, "etl_checkpoint_watermark_age_seconds{pipeline=\"test\"}") > 0.1);

      sink.always(SinkScript.ACCEPT);
      eventually(() -> get(running, "/readyz").statusCode() == 200);
      eventually(
          () -> value(running, "etl_checkpoint_watermark_age_seconds{pipeline=\"test\"}") == 0);
    }
  }

  @Test
  @Tag("no-silent-drop")
  @Tag("safe-output")
  void everyDropHasItsSeries() throws Exception {
    MemorySource source =
        new MemorySource(1).add(0, Arrays.asList(null, "Ada")).add(0, items(0, 6));
    sink.next(SinkScript.UNREACHABLE).always(SinkScript.rejectRows(hasId(3)));
    Pipeline<Item> pipeline =
        pipeline(source, Item.class)
            .<Item>chain(
                (items, context) -> {
                  Metrics.Counter own =
                      context.metrics().counter("seen_total", "Items seen", Map.of());
                  return items
                      .inspect(_ -> own.add(1))
                      .filter(item -> item.id() != 0)
                      .named("nonzero")
                      .tryMap(item -> new Item(item.id() + 0 / (item.id() - 1)), ErrorPolicy.SKIP)
                      .named("divide");
                })
            .route("main", item -> item.id() != 2, sink, Item.class)
            .listen("127.0.0.1", 0);

    try (RunningPipeline running = pipeline.start()) {
      eventually(() -> source.committed(0) == 8);

      assertThat(
              get(running, "/metrics").body().replace("pipeline=\"test\"", "p").replace("\"", ""))
          .doesNotContain("Ada")
          .contains(
              "etl_deser_records_dropped_total{p,reason=tombstone,stage=decode} 1.0",
              "etl_deser_records_dropped_total{p,reason=sent_to_error,stage=decode} 1.0",
              "etl_deser_records_dropped_total{p,reason=skip_policy,stage=decode} 0.0",
              "etl_operator_records_dropped_total{p,reason=filtered,stage=nonzero} 1.0",
              "etl_operator_records_dropped_total{p,reason=skip_policy,stage=divide} 1.0",
              "etl_operator_errors_total{error_type=record_level,p,stage=divide} 1.0",
              "etl_sink_records_dropped_total{p,reason=unrouted,stage=route} 1.0",
              "etl_sink_records_dropped_total{p,reason=sent_to_error,stage=main} 1.0",
              "etl_sink_records_total{p,stage=main} 2.0",
              "etl_sink_errors_total{error_type=retryable,p,shard=0,stage=main} 1.0",
              "etl_sink_errors_total{error_type=record_level,p,shard=0,stage=main} 1.0",
              "etl_sink_retries_total{p,shard=0,stage=main} 1.0",
              "etl_error_records_total{code=record.decode.failed,p} 1.0",
              "etl_error_records_total{code=record.sink.rejected,p} 1.0",
              "seen_total{p} 6.0");
    }
  }

  @Test
  void secondRunOfAPipelineIsRefusedUntilTheFirstHasEnded() {
    try (RunningPipeline _ = itemsToSink(new MemorySource(1)).start()) {
      assertThatThrownBy(() -> itemsToSink(itemSource(1)).start())
          .hasMessageContaining("core.state.locked");
    }

    assertThat(finish(itemsToSink(itemSource(1))).exitCode()).isZero();
  }

  @Test
  void portInUseIsAConfigurationError() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Pipeline<Item> pipeline =
          itemsToSink(itemSource(1)).listen("127.0.0.1", taken.getLocalPort());

      assertThatThrownBy(pipeline::start)
          .hasMessageContainingAll("core.configuration.invalid", "listen");
    }
  }

  @Test
  void nameCannotLeaveTheDataDirectory() {
    assertThatThrownBy(() -> Pipeline.named("../other")).hasMessageContaining("pipeline.name");
  }

  private static double value(RunningPipeline running, String series) throws Exception {
    return get(running, "/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .findFirst()
        .orElseThrow();
  }

  private static HttpResponse<String> get(RunningPipeline running, String path) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + running.address().orElseThrow().getPort() + path);
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    }
  }
}
