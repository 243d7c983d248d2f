package dev.weir.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.json.Json;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.HttpServerExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** A schema registry with one schema, and a ClickHouse with one table that discards its rows. */
public final class TrainingEndpoint implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final BlockingHttpServer server =
      new BlockingHttpServer(
          new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
          null,
          new BlockingHttpServer.Limits(16, false, 1 << 16, TIMEOUT, TIMEOUT));
  private final byte[] schemaReply;
  private final List<String> columns;

  /**
   * @param schema the registry's only schema, whose id is 1
   * @param columns the table's, each as a name, a space and a type
   */
  public TrainingEndpoint(String schema, List<String> columns) throws IOException {
    this.schemaReply = ("{\"id\": 1, \"schema\": " + Json.text(schema) + "}").getBytes(UTF_8);
    this.columns = columns;
    server.serve(exchange -> exchange.reply(200, "application/octet-stream", replyTo(exchange)));
  }

  public String url() {
    return "http://127.0.0.1:" + server.address().getPort();
  }

  @Override
  public void close() {
    server.close();
  }

  private byte[] replyTo(HttpServerExchange request) {
    String query = request.rawQuery();
    if (request.method().equals("GET")) {
      return schemaReply;
    } else if (query.contains("query=INSERT")) {
      return new byte[0];
    } else if (query.contains("query=DESCRIBE")) {
      return result(columns.stream().map(column -> (column + "  ").split(" ", 4)).toList());
    }
    // One row serves as the list of settings, as the table's count of views, and as its engine.
    return result(List.<String[]>of(new String[] {"0", ""}));
  }

  /** Encodes short strings as {@code RowBinaryWithNames}. The first row also gives the names. */
  private static byte[] result(List<String[]> rows) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(rows.getFirst().length);
    writeRow(rows.getFirst(), out);
    rows.forEach(row -> writeRow(row, out));
    return out.toByteArray();
  }

  private static void writeRow(String[] row, ByteArrayOutputStream out) {
    for (String value : row) {
      out.write(value.length());
      out.writeBytes(value.getBytes(UTF_8));
    }
  }
}
