package dev.weir.benchmarks.connectors;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.json.JsonMapper;

/** Callers that post orders as JSON Lines, each waiting for one reply before it sends the next. */
final class HttpCallers {
  static final String TOKEN = "benchmark";

  private final int threads;
  private final List<byte[]> bodies = new ArrayList<>();
  private final byte[][] replies;
  private final long[] callNanos;

  HttpCallers(int records, int rowsPerRequest, int threads) {
    this.threads = threads;
    for (int first = 0; first < records; first += rowsPerRequest) {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      for (int id = first; id < Math.min(records, first + rowsPerRequest); id++) {
        body.writeBytes(Order.numbered(id).toJson());
        body.write('\n');
      }
      bodies.add(body.toByteArray());
    }
    replies = new byte[bodies.size()][];
    callNanos = new long[bodies.size()];
  }

  void call(int port) throws Exception {
    URL url = URI.create("http://127.0.0.1:" + port).toURL();
    AtomicInteger next = new AtomicInteger();
    Callable<Boolean> caller =
        () -> {
          for (int i = next.getAndIncrement(); i < bodies.size(); i = next.getAndIncrement()) {
            long startNanos = System.nanoTime();
            replies[i] = post(url, bodies.get(i));
            callNanos[i] = System.nanoTime() - startNanos;
          }
          return true;
        };
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(threads, caller))) {
        done.get();
      }
    }
  }

  long medianNanos() {
    return Arrays.stream(callNanos).sorted().toArray()[callNanos.length / 2];
  }

  /** How many different orders the replies hold. */
  long returnedOrders() {
    return Arrays.stream(replies)
        .flatMap(reply -> JsonMapper.shared().readTree(reply).required("records").valueStream())
        .mapToLong(order -> order.required("id").asLong())
        .distinct()
        .count();
  }

  /**
   * Uses {@code HttpURLConnection}, which leaves more CPU to the timed server than {@code
   * HttpClient} does.
   */
  private static byte[] post(URL url, byte[] body) throws IOException {
    URLConnection connection = url.openConnection();
    connection.setDoOutput(true);
    connection.setRequestProperty("Authorization", "Bearer " + TOKEN);
    connection.getOutputStream().write(body);
    try (InputStream reply = connection.getInputStream()) {
      return reply.readAllBytes();
    }
  }
}
