package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testservers.Ports;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;

/** A caller of an HTTP source on a port of its own. */
final class Client {
  static final String TOKEN = "open-sesame";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final int port = Ports.free();

  record Reply(int status, HttpHeaders headers, String text) {
    Row json() {
      return Json.parser(JsonSettings.WIDEST).apply(text);
    }

    List<Object> records(String field) {
      return column("records", field);
    }

    List<Object> errors(String field) {
      return column("errors", field);
    }

    private List<Object> column(String list, String field) {
      return ((List<?>) json().get(list)).stream().map(row -> ((Row) row).get(field)).toList();
    }
  }

  static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(2));
  }

  static RunningPipeline start(Pipeline<?> pipeline) {
    RunningPipeline running = pipeline.start();
    soon().until(() -> running.status() != Status.STARTING);
    return running;
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  HttpSourceSettings.Builder settings() {
    return HttpSourceSettings.builder()
        .listen(address())
        .token(Secret.of(TOKEN))
        .timeout(Duration.ofMinutes(2));
  }

  HttpRequest.Builder anonymous(byte[] body) {
    return HttpRequest.newBuilder(URI.create("http://" + address() + "/"))
        .timeout(Duration.ofMinutes(2))
        .POST(HttpRequest.BodyPublishers.ofByteArray(body));
  }

  HttpRequest.Builder request(byte[] body) {
    return anonymous(body).header("Authorization", "Bearer " + TOKEN);
  }

  HttpRequest.Builder request(String body) {
    return request(body.getBytes(UTF_8));
  }

  Reply post(String body) {
    return send(request(body));
  }

  CompletableFuture<Reply> postLater(String body) {
    return sendLater(request(body));
  }

  static Reply send(HttpRequest.Builder request) {
    return sendLater(request).join();
  }

  private static CompletableFuture<Reply> sendLater(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(reply -> new Reply(reply.statusCode(), reply.headers(), reply.body()));
  }
}
