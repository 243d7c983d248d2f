package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A registry's address, split from the credentials in it.
 *
 * @param root without credentials or a trailing slash
 * @param server the host and port
 */
record RegistryUrl(String root, String server, @Nullable String user, @Nullable Secret password) {
  // java.net.URI finds no host or user in a name with an underscore, which containers often have.
  // A path holds no '@', so that a password with an unescaped '/' is never taken for a server.
  private static final Pattern URL =
      Pattern.compile(
          "(?<scheme>https?://)(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
              + "(?<server>(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?)"
              + "(?<path>(?:/[^@?#,]*?)??)/*",
          Pattern.CASE_INSENSITIVE);

  static RegistryUrl parse(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()
        || (parts.group("port") != null && Integer.parseInt(parts.group("port")) > 65_535)) {
      throw invalid();
    }
    try {
      URI root = URI.create(parts.group("scheme") + parts.group("server") + parts.group("path"));
      String user = parts.group("user");
      String password = parts.group("password");
      return new RegistryUrl(
          root.toString(),
          parts.group("server"),
          user == null ? null : unescape(user),
          password == null ? null : Secret.of(unescape(password)));
    } catch (IllegalArgumentException _) {
      // Its message would quote the URL, with any password.
      throw invalid();
    }
  }

  private static String unescape(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static WeirException invalid() {
    return Errors.CONFIGURATION_INVALID
        .because("must be one http or https URL with no query, and any credentials percent-encoded")
        .with(ErrorField.SETTING, "registry");
  }
}
