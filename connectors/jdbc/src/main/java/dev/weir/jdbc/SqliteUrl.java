package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.net.URLDecoder;
import java.nio.file.Path;

/**
 * The parts of a SQLite URL, which holds a path or a {@code file:} URI.
 *
 * @param parameters empty, or from the question mark on
 */
record SqliteUrl(Path file, String parameters) {
  static final String PREFIX = "jdbc:sqlite:";
  static final String MUST_NAME_A_FILE =
      "must name a file: a database in memory would lose the rows";

  static SqliteUrl parse(String url) {
    int end = url.contains("?") ? url.indexOf('?') : url.length();
    String location = url.substring(PREFIX.length(), end);
    try {
      String path = location.startsWith("file:") ? pathOfUri(location) : location;
      Settings.require(!path.isEmpty() && !path.startsWith(":"), "url", MUST_NAME_A_FILE);
      return new SqliteUrl(Path.of(path), url.substring(end));
    } catch (IllegalArgumentException _) {
      throw Errors.CONFIGURATION_INVALID
          .because("holds no valid path")
          .with(ErrorField.SETTING, "url");
    }
  }

  /** Resolves a relative SQLite path against {@code directory}. Other URLs stay unchanged. */
  static String resolve(String url, Path directory) {
    if (!url.startsWith(PREFIX)) {
      return url;
    }
    SqliteUrl parts = parse(url);
    return urlOf(directory.resolve(parts.file.toString())) + parts.parameters;
  }

  /** Uses the URI form, which works whatever characters the path has. */
  static String urlOf(Path file) {
    return PREFIX + "file:" + file.toUri().getRawPath();
  }

  private static String pathOfUri(String uri) {
    String path = uri.replaceFirst("^file:(//(localhost)?(?=/))?", "");
    return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
  }
}
