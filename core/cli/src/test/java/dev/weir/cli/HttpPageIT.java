package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.weir.RunningPipeline;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Also runs the two examples that the page names. */
final class HttpPageIT extends PageContract {
  private final String address = "127.0.0.1:" + Ports.free();

  @Override
  void run(DocumentedPipeline pipeline) throws Exception {
    if (pipeline.yaml().contains("WEBHOOK_URL")) {
      workspace.write("orders.jsonl", "{\"id\":1}\n");
      assertThat(postedToWebhook()).containsExactly("{\"id\":1}\n");
      return;
    }
    replace("127.0.0.1:8080", address);
    if (pipeline.yaml().contains("respond")) {
      assertThat(call("{\"quantity\":2,\"price\":4.50}\n{\"quantity\":0,\"price\":1}"))
          .startsWith("207 {\"received\":2,\"failed\":1,")
          .contains("\"total\":9.00", "\"index\":1,\"stage\":\"positive\"");
    } else {
      assertThat(call("[{\"id\":1},{\"id\":2}]"))
          .isEqualTo("200 {\"received\":2,\"failed\":0,\"errors\":[]}\n");
      assertThat(workspace.files()).anyMatch(name -> name.startsWith("events/"));
    }
  }

  @Test
  void microserviceExampleAnswers(@TempDir Path directory) throws Exception {
    openExample("microservice", directory);
    workspace.environment.put("LISTEN", address);

    assertThat(call(Files.readString(directory.resolve("lines.jsonl"))))
        .startsWith("207")
        .contains("\"total\":9.00", "positive-quantity");
  }

  @Test
  void webhookExamplePostsOneArray(@TempDir Path directory) throws IOException {
    openExample("webhook", directory);

    assertThat(postedToWebhook()).singleElement().asString().startsWith("[").contains("120.00");
  }

  private void openExample(String name, Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.copy(Workspace.CHECKOUT.resolve("examples").resolve(name));
    file = directory.resolve("pipeline.yaml");
  }

  /** The status and the body. */
  private String call(String body) throws Exception {
    workspace.environment.put("API_TOKEN", "secret");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address))
            .header("Authorization", "Bearer secret")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    try (RunningPipeline running = workspace.load(file).pipeline().start();
        HttpClient client = HttpClient.newHttpClient()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> running.health().isReady());
      HttpResponse<String> reply = client.send(request, HttpResponse.BodyHandlers.ofString());
      return reply.statusCode() + " " + reply.body();
    }
  }

  private List<String> postedToWebhook() throws IOException {
    List<String> bodies = new CopyOnWriteArrayList<>();
    HttpServer webhook =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    webhook.createContext(
        "/",
        exchange -> {
          try (exchange) {
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
          }
        });
    webhook.start();
    try {
      workspace.environment.put(
          "WEBHOOK_URL", "http://127.0.0.1:" + webhook.getAddress().getPort());
      workspace.environment.put("WEBHOOK_TOKEN", "secret");
      workspace.weir("run", file).exits(0);
    } finally {
      webhook.stop(0);
    }
    return bodies;
  }
}
