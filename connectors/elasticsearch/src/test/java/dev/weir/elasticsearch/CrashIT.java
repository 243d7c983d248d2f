package dev.weir.elasticsearch;

import static dev.weir.elasticsearch.OnServer.sink;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("at-least-once")
@Tag("outage-is-not-bad-data")
final class CrashIT {
  private static final int RECORDS = Integer.getInteger("weir.search.records", 6_000);

  @ParameterizedTest
  @EnumSource
  void aKilledServerLosesNothingAndDuplicatesNothing(Product product, @TempDir Path data) {
    try (SearchServer server = SearchServer.start(product)) {
      OnServer on = new OnServer(server);
      List<String> payloads =
          IntStream.range(0, RECORDS).mapToObj("{\"n\": %d}"::formatted).toList();
      MemorySource source = new MemorySource(1).add(0, payloads.subList(0, RECORDS - 1));
      Batching small = new Batching(100, 1 << 20, Duration.ofMillis(50));

      try (RunningPipeline running =
          Pipeline.named("crash")
              .from(source, Json.lines(Row.class))
              .to(sink(on.settings().batch(small)), Row.class)
              .dataDirectory(data)
              .start()) {
        await()
            .pollInterval(Duration.ofMillis(1))
            .atMost(Duration.ofMinutes(3))
            .until(() -> running.counts().written() > RECORDS / 10);
        server.kill();
        System.out.println(product + " was killed after " + running.counts().written());
        source.add(0, List.of(payloads.getLast())).end();
        server.restart();
        ExitReport report = running.await();

        assertThat(report.exitCode()).isZero();
        assertThat(report.counts().errors()).isZero();
      }
      assertThat(on.documents().stream().map(row -> (Long) row.get("n")).sorted().toList())
          .isEqualTo(LongStream.range(0, RECORDS).boxed().toList());
    }
  }
}
