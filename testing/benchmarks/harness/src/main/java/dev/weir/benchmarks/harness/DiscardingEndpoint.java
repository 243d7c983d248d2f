package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.testservers.ClickHouseServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in front of a real ClickHouse, to keep its speed out of the figures: inserts are read,
 * counted and dropped, and every other request is passed on.
 */
public final class DiscardingEndpoint implements AutoCloseable {
  private static final Pattern INSERT =
      Pattern.compile("query=INSERT INTO (?:\\S+\\.)?\\W?(\\w+).*?FORMAT (\\w+)", Pattern.DOTALL);
  private static final Pattern PASSED_HEADER =
      Pattern.compile("(?i)x-clickhouse-.*|authorization|content-type|(accept|content)-encoding");

  private final ClickHouseServer clickHouse;
  private final HttpServer server;
  private final ExecutorService handlers = Executors.newCachedThreadPool();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, List<String>> types = new ConcurrentHashMap<>();
  private final AtomicLong rows = new AtomicLong();
  private volatile Watcher watcher = _ -> {};
  private volatile LongConsumer progress = _ -> {};

  /** Called for each insert as soon as its last byte has arrived, before its rows are counted. */
  interface Watcher {
    void received(InsertBody body) throws IOException;
  }

  public DiscardingEndpoint(ClickHouseServer clickHouse) throws IOException {
    this.clickHouse = clickHouse;
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/", this::handle);
    server.setExecutor(handlers);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Replaces the watcher. */
  void watch(Watcher next) {
    watcher = next;
  }

  /** Replaces the listener that gets the count of rows so far, before each insert is answered. */
  void onProgress(LongConsumer next) {
    progress = next;
  }

  /** The number of rows received since the last call. */
  public long takeRows() {
    return rows.getAndSet(0);
  }

  @Override
  public void close() {
    server.stop(0);
    handlers.close();
    client.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    Matcher insert = INSERT.matcher(URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8));
    try {
      if (insert.find()) {
        String encoding = exchange.getRequestHeaders().getFirst("Content-Encoding");
        long inserted = count(insert.group(1), insert.group(2), new InsertBody(encoding, body));
        progress.accept(rows.addAndGet(inserted));
        reply(exchange, 200, new byte[0]);
      } else {
        forward(exchange, body);
      }
    } catch (RuntimeException | IOException | InterruptedException e) {
      System.err.println("The endpoint refused a request: " + e);
      // A syntax error, which no client retries.
      exchange.getResponseHeaders().add("X-ClickHouse-Exception-Code", "62");
      reply(exchange, 400, e.toString().getBytes(UTF_8));
    }
  }

  private long count(String table, String format, InsertBody body) throws IOException {
    watcher.received(body);
    return switch (format) {
      case "Native" -> InsertedRows.countNative(body.start());
      case "RowBinary" ->
          InsertedRows.countRowBinary(body.whole(), types.computeIfAbsent(table, this::types));
      default -> throw new IllegalArgumentException("Cannot count rows in format " + format);
    };
  }

  private List<String> types(String table) {
    String query =
        """
        SELECT type FROM system.columns
        WHERE database = currentDatabase() AND table = {table:String} AND default_kind = ''
        ORDER BY position
        """;
    return clickHouse.query(query, Map.of("table", table)).lines().toList();
  }

  private void forward(HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(clickHouse.url() + exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    passHeaders(exchange.getRequestHeaders(), request::header);
    HttpResponse<byte[]> response =
        client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    passHeaders(response.headers().map(), exchange.getResponseHeaders()::add);
    reply(exchange, response.statusCode(), response.body());
  }

  private static void passHeaders(Map<String, List<String>> from, BiConsumer<String, String> to) {
    from.forEach(
        (name, values) -> {
          if (PASSED_HEADER.matcher(name).matches()) {
            values.forEach(value -> to.accept(name, value));
          }
        });
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }
}
