package dev.weir.server;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.Secret;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.server.VaultSink.Vault;
import dev.weir.server.rest.ApiToken;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.io.UncheckedIOException;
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
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder of pipelines, a server, and a client that holds each reply to the OpenAPI document. */
public abstract class ServerFixture {
  protected static final String TOKEN = "the-tests-token";
  private static final Logger LOG = Logger.getLogger("dev.weir");
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  @TempDir protected Path folder;
  @TempDir protected Path data;
  protected Server server;
  private Contract contract;

  @BeforeEach
  final void silenceLog() {
    LOG.setLevel(Level.OFF);
  }

  @AfterEach
  protected final void stopServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  protected final void startServer() {
    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    server = new Server(address, data, new ApiToken(Secret.of(TOKEN)), null);
    server.supervise(folder, _ -> false, Defaults.STANDARD.withDataDirectory(data));
    contract = new Contract(parse(send("GET", "/api/v1/openapi.json", "", authorized()).body()));
  }

  /** A table, and a file for a pipeline that follows {@code name.jsonl} into it. */
  protected final Vault define(String name, String more) {
    Vault vault = table(name);
    feed(name);
    write(name + ".yaml", yaml(name, name) + more);
    return vault;
  }

  protected final Vault table(String name) {
    return VaultSink.TABLES.computeIfAbsent(folder.resolve(name), _ -> new Vault());
  }

  protected final String yaml(String input, String table) {
    write("password", "open-sesame");
    return "source: { file: { path: "
        + input
        + ".jsonl, follow: true } }\n"
        + "sink: { vault: { table: "
        + table
        + ", password: '${file:password}' } }\n"
        + "retry: { max_attempts: 2, min_delay: 1ms }\n"
        + "recovery: { min_delay: 20ms, max_delay: 100ms }\n";
  }

  /** Replaces the file in one step, as a running pipeline may read it. */
  protected final void write(String name, String content) {
    try {
      Path whole = Files.writeString(folder.resolve(".new"), content);
      Files.move(whole, folder.resolve(name), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected final void feed(String name, String... lines) {
    try {
      Files.write(folder.resolve(name + ".jsonl"), List.of(lines), CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected final Row get(String path) {
    return call("GET", path, "", 200);
  }

  protected final Row post(String path) {
    return call("POST", path, "", 200);
  }

  protected final Row call(String method, String path, String body, int status) {
    HttpResponse<String> reply = send(method, "/api/v1" + path, body, authorized());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    Row json = parse(reply.body());
    contract.check(
        method.toLowerCase(Locale.ROOT),
        URI.create(path).getPath(),
        status,
        reply.headers().firstValue("Content-Type").orElseThrow(),
        json);
    return json;
  }

  /** Without the token. */
  protected final HttpResponse<String> open(String path) {
    return send("GET", path, "", "Accept", "*/*");
  }

  protected final HttpResponse<String> send(
      String method, String path, String body, String... headers) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.url() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .headers(headers)
            .build();
    return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  /** Waits until the field of the reply has this value, and returns that reply. */
  protected final Row awaitField(String path, String field, Object value) {
    return await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(1))
        .until(() -> get(path), reply -> Objects.equals(at(reply, field), value));
  }

  protected final Row awaitStatus(String name, String status) {
    eventually(() -> names().contains(name));
    return awaitField("/pipelines/" + name, "status", status);
  }

  protected final List<Object> names() {
    return each(get("/pipelines"), "pipelines", "name");
  }

  protected static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  /** A field by its dotted path, in which a number picks from a list. Null if there is none. */
  protected static Object at(Object json, String path) {
    Object value = json;
    for (String step : path.split("\\.", -1)) {
      value =
          switch (value) {
            case Row row -> row.get(step);
            case List<?> list -> list.stream().skip(Long.parseLong(step)).findFirst().orElse(null);
            case null, default -> null;
          };
    }
    return value;
  }

  protected static List<Object> each(Object json, String list, String path) {
    return ((List<?>) at(json, list)).stream().map(item -> at(item, path)).toList();
  }

  protected static Row parse(String json) {
    return Json.parser(JsonSettings.WIDEST).apply(json);
  }

  private static String[] authorized() {
    return new String[] {"Authorization", "Bearer " + TOKEN};
  }
}
