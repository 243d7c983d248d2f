package dev.weir.benchmarks.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;

/** A hand-written service on Jetty, which deals with each request on the thread that reads it. */
final class HttpLoop implements AutoCloseable {
  private final Server server;

  /** Gives the body of the reply. */
  interface Service {
    byte[] answer(List<Order> orders);
  }

  HttpLoop(int port, Service service) throws Exception {
    server = new Server(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port));
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback)
              throws Exception {
            if (!request.getHeaders().contains("Authorization", "Bearer " + HttpCallers.TOKEN)) {
              return false;
            }
            byte[] body = Content.Source.asInputStream(request).readAllBytes();
            response.getHeaders().put("Content-Type", "application/json");
            response.write(true, ByteBuffer.wrap(service.answer(parse(body))), callback);
            return true;
          }
        });
    server.start();
  }

  static Service counting(OrderCounter counter) {
    return orders -> {
      orders.forEach(order -> counter.add(order.id()));
      return ("{\"received\":" + orders.size() + "}").getBytes(UTF_8);
    };
  }

  static byte[] echo(List<Order> orders) {
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    reply.writeBytes("{\"records\":[".getBytes(UTF_8));
    for (int i = 0; i < orders.size(); i++) {
      if (i > 0) {
        reply.write(',');
      }
      reply.writeBytes(orders.get(i).toJson());
    }
    reply.writeBytes("]}".getBytes(UTF_8));
    return reply.toByteArray();
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }

  private static List<Order> parse(byte[] lines) {
    List<Order> orders = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < lines.length; i++) {
      if (lines[i] == '\n') {
        orders.add(Order.parse(Arrays.copyOfRange(lines, start, i)));
        start = i + 1;
      }
    }
    return orders;
  }
}
