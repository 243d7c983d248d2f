package dev.weir;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The port on which a process serves its probes, and whatever else. */
public final class HttpListener implements AutoCloseable {
  /** For replies that are under way, such as that to the request which has stopped the run. */
  private static final int CLOSING_SECONDS = 1;

  private static final int ACCEPT_QUEUE = 1_024;

  private final HttpServer server;

  private HttpListener(HttpServer server) {
    this.server = server;
  }

  /**
   * Limits the open connections, and the seconds that a request may take to arrive. The JDK's
   * server has neither limit, and takes them only for the whole JVM and before its first use, so
   * this is for a program's {@code main}. Properties that are already set stay.
   */
  public static void limitClients() {
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "1024");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "60");
  }

  /** Takes the port, and answers nothing yet. */
  public static HttpListener bind(InetSocketAddress address, @Nullable HttpsConfigurator tls) {
    try {
      if (tls == null) {
        return new HttpListener(HttpServer.create(address, ACCEPT_QUEUE));
      }
      HttpsServer secure = HttpsServer.create(address, ACCEPT_QUEUE);
      secure.setHttpsConfigurator(tls);
      return new HttpListener(secure);
    } catch (IOException e) {
      throw Errors.CONFIGURATION_INVALID
          .causedBy(e)
          .with(ErrorField.SETTING, "listen")
          .with(ErrorField.SERVER, address.getHostString() + ":" + address.getPort())
          .with(ErrorField.REASON, "the address is in use, or is not this machine's");
    }
  }

  /** Each request has a virtual thread, so that a client that stalls holds up no other. */
  public void serve(HttpHandler handler) {
    server.setExecutor(Thread::startVirtualThread);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handler.handle(exchange);
          }
        });
    server.start();
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  @Override
  public void close() {
    server.stop(server.getExecutor() == null ? 0 : CLOSING_SECONDS);
  }

  public static void reply(HttpExchange exchange, int status, String contentType, byte[] body)
      throws IOException {
    boolean isEmpty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", contentType);
    exchange.sendResponseHeaders(status, isEmpty ? -1 : body.length);
    if (!isEmpty) {
      exchange.getResponseBody().write(body);
    }
  }
}
