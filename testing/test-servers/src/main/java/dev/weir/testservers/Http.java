package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Text over HTTP, where anything but status 200 is a failure. */
final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Http() {}

  static String get(String url) {
    return send(HttpRequest.newBuilder(URI.create(url)));
  }

  static String post(String url, String contentType, String body) {
    return send(
        HttpRequest.newBuilder(URI.create(url))
            .header("Content-Type", contentType)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private static String send(HttpRequest.Builder builder) {
    HttpRequest request = builder.timeout(Duration.ofMinutes(5)).build();
    HttpResponse<String> response =
        unchecked(() -> CLIENT.send(request, HttpResponse.BodyHandlers.ofString()));
    if (response.statusCode() != 200) {
      throw new IllegalStateException("HTTP " + response.statusCode() + ": " + response.body());
    }
    return response.body();
  }
}
