package dev.weir.acceptance;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Reads a pipeline's health probes and metrics over HTTP. */
public record ProbeClient(int port) {
  public static final String HOST = "127.0.0.1";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  HttpResponse<String> get(String path) throws IOException, InterruptedException {
    return get(path, Waits.LIMIT);
  }

  public HttpResponse<String> get(String path, Duration timeout)
      throws IOException, InterruptedException {
    URI uri = URI.create("http://" + HOST + ":" + port + path);
    return HTTP.send(HttpRequest.newBuilder(uri).timeout(timeout).build(), BodyHandlers.ofString());
  }

  /** The status, which is the first word of {@code /readyz}. */
  public String status() throws IOException, InterruptedException {
    return get("/readyz").body().split("\\s", 2)[0];
  }

  /** The sum of a metric's series that have these labels, each like {@code reason="filtered"}. */
  public double metric(String name, String... labels) throws IOException, InterruptedException {
    return series(name, labels)
        .reduce(Double::sum)
        .orElseThrow(() -> new AssertionError("No series " + name + Arrays.toString(labels)));
  }

  /** The values of those series, of which there may be none yet. */
  public DoubleStream series(String name, String... labels)
      throws IOException, InterruptedException {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + "{"))
        .filter(line -> Arrays.stream(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))));
  }
}
