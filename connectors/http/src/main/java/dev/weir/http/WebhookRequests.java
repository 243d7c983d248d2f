package dev.weir.http;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.ListenAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;

/**
 * Builds a webhook's requests, and reads the secrets again for each. No failure has a cause, since
 * the JDK's messages quote the address.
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

  static URI parse(Secret url) {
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
      // Only an invalid address is checked for templates: in a valid one, %d starts an escape.
      Settings.requireLiteral(
          url.reveal(), "url", "Give each address a sink of its own under sinks, with when.");
      throw Errors.CONFIGURATION_INVALID
          .because("is not a valid address")
          .with(ErrorField.SETTING, "url");
    }
  }

  static boolean isSecure(Secret url) {
    return parse(url).getScheme().equals("https");
  }

  /** The host and port, which are the only parts of the address that may be shown. */
  static ListenAddress serverOf(Secret url) {
    URI address = parse(url);
    int defaultPort = isSecure(url) ? 443 : 80;
    return new ListenAddress(
        address.getHost(), address.getPort() < 0 ? defaultPort : address.getPort());
  }

  static void checkHeaderName(String name, boolean hasCredentials) {
    require(!name.equalsIgnoreCase(KEY), "headers", KEY + " is each batch's token");
    require(
        !hasCredentials || !name.equalsIgnoreCase(AUTHORIZATION),
        "headers",
        "cannot hold Authorization together with token or user");
    require(
        HttpCall.canSet(name),
        "headers",
        "the header " + name + " cannot be set, or not to such a value");
  }

  HttpCall post(byte[] body, String token) {
    HttpCall call =
        HttpCall.post(parse(settings.url()))
            .basicAuth(settings.user(), settings.password())
            .header(KEY, token)
            .body(contentType, body);
    if (settings.gzip()) {
      call.header("Content-Encoding", "gzip");
    }
    if (settings.token() != null) {
      set(call, AUTHORIZATION, "Bearer " + settings.token().reveal().strip(), "token");
    }
    settings.headers().forEach((name, value) -> set(call, name, literal(value), "headers"));
    return call;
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

  private static void set(HttpCall call, String name, String value, String setting) {
    try {
      call.header(name, value);
    } catch (WeirException e) {
      throw e.with(ErrorField.SETTING, setting);
    }
  }
}
