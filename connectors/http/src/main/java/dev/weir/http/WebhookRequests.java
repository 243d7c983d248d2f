package dev.weir.http;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.HttpCaller;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.regex.Pattern;

/**
 * Makes a webhook's requests, and reveals the secrets anew for each. No failure has a cause, since
 * the JDK's messages quote the address or the header.
 */
record WebhookRequests(HttpSinkSettings settings, String contentType) {
  private static final String KEY = "Idempotency-Key";
  private static final String AUTHORIZATION = "Authorization";
  private static final Pattern FIELD_IN_BRACES = Pattern.compile("\\{\\{[^{}\"]+}}");

  static String contentTypeOf(String fileExtension) {
    return switch (fileExtension) {
      case "jsonl" -> "application/x-ndjson";
      case "json" -> "application/json";
      case "csv" -> "text/csv";
      case "tsv" -> "text/tab-separated-values";
      case "txt" -> "text/plain";
      default -> "application/octet-stream";
    };
  }

  static URI address(Secret url) {
    try {
      URI address = new URI(url.reveal().strip());
      require(
          address.getHost() != null
              && address.getPort() <= 0xffff
              && ("http".equals(address.getScheme()) || "https".equals(address.getScheme())),
          "url",
          "must be http:// or https://, and then a host");
      require(address.getUserInfo() == null, "url", "must leave credentials to user and password");
      return address;
    } catch (URISyntaxException _) {
      // Only here, since what looks like %d in a valid address is the start of an escaped byte.
      Settings.requireLiteral(
          url.reveal(), "url", "Give each address a sink of its own under sinks, with when.");
      throw invalid("url", "is not a valid address");
    }
  }

  static boolean isSecure(Secret url) {
    return address(url).getScheme().equals("https");
  }

  static int port(Secret url) {
    int port = address(url).getPort();
    return port >= 0 ? port : isSecure(url) ? 443 : 80;
  }

  /** The part of the address that may be shown. */
  static String server(Secret url) {
    return address(url).getHost() + ":" + port(url);
  }

  static void checkHeaderName(String name, boolean hasCredentials) {
    require(!name.equalsIgnoreCase(KEY), "headers", KEY + " is each batch's token");
    require(
        !hasCredentials || !name.equalsIgnoreCase(AUTHORIZATION),
        "headers",
        "cannot hold Authorization together with token or user");
    set(HttpRequest.newBuilder(), name, "", "headers");
  }

  HttpRequest post(byte[] body, String token) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address(settings.url()))
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .header("User-Agent", "weir")
            .header("Content-Type", contentType)
            .header(KEY, token);
    if (settings.gzip()) {
      request.header("Content-Encoding", "gzip");
    }
    if (settings.token() != null) {
      set(request, AUTHORIZATION, "Bearer " + settings.token().reveal().strip(), "token");
    } else if (settings.user() != null) {
      request.header(AUTHORIZATION, HttpCaller.basic(settings.user(), settings.password()));
    }
    settings.headers().forEach((name, value) -> set(request, name, literal(value), "headers"));
    return request.build();
  }

  /** Only a field in double braces counts as a template, since a header may hold JSON or a %. */
  private static String literal(Secret header) {
    String value = header.reveal();
    if (FIELD_IN_BRACES.matcher(value).find()) {
      Settings.requireLiteral(
          value, "headers", "A request holds many records. Leave the field in the body.");
    }
    return value;
  }

  private static void set(HttpRequest.Builder request, String name, String value, String setting) {
    try {
      request.setHeader(name, value);
    } catch (IllegalArgumentException _) {
      throw invalid(setting, "the header " + name + " cannot be set, or not to such a value");
    }
  }

  private static WeirException invalid(String setting, String reason) {
    return Errors.CONFIGURATION_INVALID.because(reason).with(ErrorField.SETTING, setting);
  }
}
