package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.LineFraming;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.http.Client.Reply;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The promises of {@code SourceContract} that a source with no end and no stored position can make.
 * In place of resuming at a commit, it has its callers send again.
 */
final class HttpReaderTest {
  private static final List<String> LINES =
      IntStream.range(0, 2_000)
          .mapToObj(n -> "{\"n\":" + n + ",\"text\":\"é" + "x".repeat(n % 500) + "\"}")
          .toList();
  private static final String BODY = String.join("\n", LINES);

  private final Client client = new Client();
  private final TestContext context =
      new TestContext(Path.of("unused")).withWorkers(2).withFraming(new LineFraming(1 << 20, true));
  private final SourceConnection connection =
      new HttpSource(client.settings().build()).connect(context);

  @AfterEach
  void close() {
    connection.close();
  }

  @Test
  @Tag("bounded-memory")
  void payloadsComeInOrderOwnUpToTheirSizeAndStayValid() {
    try (DrivenReader reader = new DrivenReader(connection, 0)) {
      var _ = client.postLater(BODY);
      PolledBatch first = reader.nextWithPayloads();
      var _ = client.postLater("{}\n{}");
      PolledBatch second = reader.nextWithPayloads();

      assertThat(texts(first)).isEqualTo(LINES);
      assertThat(first.payloads())
          .map(Payload::offset)
          .isEqualTo(LongStream.range(0, 2_000).boxed().toList());
      assertThat(first.retainedBytes())
          .isBetween((long) BODY.length(), context.workerBudgetBytes());
      assertThat(second.lane()).isEqualTo(first.lane());
      assertThat(second.payloads()).map(Payload::offset).containsExactly(2_000L, 2_001L);
      assertThat(second.nextOffset()).isEqualTo(2_002);
    }
  }

  @Test
  @Tag("bounded-memory")
  void anUnwantedLaneGivesNothingAndTwoWorkersNeverShareARequest() {
    try (DrivenReader paused = new DrivenReader(connection, 0);
        DrivenReader other = new DrivenReader(connection, 1)) {
      var _ = client.postLater(BODY);

      assertThat(paused.pollWantingNothing(Duration.ofMillis(300))).isEmpty();
      assertThat(texts(other.nextWithPayloads())).isEqualTo(LINES);
      assertThat(paused.poll()).isNull();
    }
  }

  @Test
  @Tag("at-least-once")
  void closingAcknowledgesNothingEvenAfterACommit() {
    CompletableFuture<Reply> reply = client.postLater(BODY);
    try (DrivenReader reader = new DrivenReader(connection, 0)) {
      PolledBatch batch = reader.nextWithPayloads();
      reader.commit(batch.lane(), batch.nextOffset());
    }

    assertThat(reply.join().status()).isEqualTo(503);
  }

  private static List<String> texts(PolledBatch batch) {
    return batch.payloads().stream()
        .map(each -> UTF_8.decode(each.value().duplicate()).toString())
        .toList();
  }
}
