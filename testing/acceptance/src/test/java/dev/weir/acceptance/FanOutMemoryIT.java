package dev.weir.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.Ports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A request of 2 MB whose rows take 500 MB, in a heap of 256 MiB. */
@Tag("bounded-memory")
final class FanOutMemoryIT {
  private static final String TOKEN = "a-token-for-the-fan-out";

  private final ClickHouseServer clickHouse = ClickHouseServer.shared();
  private final int port = Ports.free();

  @TempDir Path home;

  @AfterEach
  void dropTable() {
    clickHouse.query("DROP TABLE IF EXISTS fan_out");
  }

  @Test
  void millionElementsReachClickHouseAndTenTimesAsManyAreRefused() throws Exception {
    clickHouse.query(
        "CREATE TABLE fan_out (note String, items Int32) ENGINE MergeTree ORDER BY ()");

    try (PipelineProcess weir =
        serve("clickhouse: { url: '%s', table: fan_out }".formatted(clickHouse.url()))) {
      assertThat(post(1_000_000)).as(weir.output()).isEqualTo(200);
      assertThat(post(10_000_000)).isEqualTo(413);
      assertThat(post(1)).isEqualTo(200);
    }

    assertThat(clickHouse.query("SELECT count() FROM fan_out")).isEqualTo("1000001");
  }

  @Test
  void replyThatWouldNotFitIsRefusedAndTheServiceGoesOn() throws Exception {
    try (PipelineProcess weir = serve("respond: {}")) {
      assertThat(post(1_000_000)).as(weir.output()).isEqualTo(413);
      assertThat(post(1)).isEqualTo(200);
    }
  }

  private PipelineProcess serve(String sink) throws IOException {
    String text =
        """
        source:
          http: { listen: "127.0.0.1:%d", token: %s, timeout: 5m }
        steps:
          - explode: items
        sink:
          %s
        """
            .formatted(port, TOKEN, sink);
    Path file = Files.writeString(home.resolve("fan-out.yaml"), text);
    PipelineProcess weir = PipelineProcess.ofFile(file, "-XX:TieredStopAtLevel=1");
    try {
      weir.awaitStatus("running");
      return weir;
    } catch (RuntimeException | AssertionError e) {
      weir.close();
      throw e;
    }
  }

  /** Returns the reply's status. The body is compressed, so that a refusal cannot cut it short. */
  private int post(int elements) throws IOException, InterruptedException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (Writer json = new OutputStreamWriter(new GZIPOutputStream(body), UTF_8)) {
      json.write(
          "{\"note\":\"" + "x".repeat(500) + "\",\"items\":[" + "1,".repeat(elements - 1) + "1]}");
    }
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port))
            .header("Authorization", "Bearer " + TOKEN)
            .header("Content-Encoding", "gzip")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body.toByteArray()))
            .build();
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }
  }
}
