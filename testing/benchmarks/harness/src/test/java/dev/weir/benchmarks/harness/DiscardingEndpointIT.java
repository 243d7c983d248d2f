package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.examples.flagship.Sensors;
import dev.weir.testservers.ClickHouseServer;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class DiscardingEndpointIT {
  private static final String SETTINGS =
      "compress=1&network_compression_method=lz4&param_messages=20&query=";

  @ParameterizedTest
  @ValueSource(strings = {"Native", "RowBinary"})
  void passesQueriesOnAndCountsInsertsWithoutStoringThem(String format) throws Exception {
    ClickHouseServer clickHouse = ClickHouseServer.shared();
    Sensors.TABLE.create(clickHouse, "discarded");

    try (DiscardingEndpoint endpoint = new DiscardingEndpoint(clickHouse)) {
      byte[] rows = post(endpoint, Sensors.TABLE.query() + " FORMAT " + format, new byte[0]);
      assertThat(endpoint.takeRows()).isZero();

      post(endpoint, "INSERT INTO discarded FORMAT " + format, rows);
      assertThat(endpoint.takeRows()).isEqualTo(Sensors.TABLE.rows(clickHouse, 20));
    }
    assertThat(clickHouse.query("SELECT count() FROM discarded")).isEqualTo("0");
  }

  @Test
  void readsTheSendTimesFromANativeInsert() throws Exception {
    ClickHouseServer clickHouse = ClickHouseServer.shared();
    Sensors.TABLE.create(clickHouse, "watched");
    clickHouse.query("INSERT INTO watched " + Sensors.TABLE.query(), Map.of("messages", 20));
    List<String> seen = new CopyOnWriteArrayList<>();

    try (DiscardingEndpoint endpoint = new DiscardingEndpoint(clickHouse)) {
      endpoint.watch(
          body ->
              Arrays.stream(InsertedRows.nativeColumn(body.whole(), "send_ts"))
                  .forEach(micros -> seen.add(Long.toString(micros))));
      byte[] rows = post(endpoint, "SELECT * FROM watched FORMAT Native", new byte[0]);
      post(endpoint, "INSERT INTO watched FORMAT Native", rows);
    }

    String stored = clickHouse.query("SELECT toUnixTimestamp64Micro(send_ts) FROM watched");
    assertThat(seen).isNotEmpty().isEqualTo(stored.lines().toList());
  }

  private static byte[] post(DiscardingEndpoint endpoint, String query, byte[] body)
      throws Exception {
    URI uri = URI.create(endpoint.url() + "/?" + SETTINGS + URLEncoder.encode(query, UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofByteArray(body)).build();
    try (HttpClient client = HttpClient.newHttpClient()) {
      HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
      assertThat(response.statusCode()).isEqualTo(200);
      return response.body();
    }
  }
}
