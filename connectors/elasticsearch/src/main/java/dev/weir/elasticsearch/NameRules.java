package dev.weir.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.toolkit.framing.Encodings;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Checks index names and document ids before they are sent. One bad id fails a whole request, and
 * some characters would turn an index's name into a pattern or a date expression.
 */
final class NameRules {
  static final String INDEX_RULE =
      "an index's name is 1 to 255 bytes in lower case, starts with none of . - _ +, and has no"
          + " space and none of \\ / * ? \" < > | , # :";

  static final String ID_RULE = "a document's id is 1 to 512 bytes of UTF-8";

  private static final Pattern INDEX = Pattern.compile("(?![._+-])[^\\\\/*?\"<>|,#: \\p{Cntrl}]+");

  private NameRules() {}

  static boolean isIndex(String name) {
    return fits(name, 255)
        && INDEX.matcher(name).matches()
        && name.equals(name.toLowerCase(Locale.ROOT));
  }

  static boolean isId(String id) {
    return fits(id, 512);
  }

  /** The index as the first part of a URL's path. */
  static String path(String index) {
    return "/" + URLEncoder.encode(index, UTF_8);
  }

  /** Half of a surrogate pair does not survive UTF-8, so two names could become one. */
  private static boolean fits(String text, int maxBytes) {
    return !text.isEmpty() && text.getBytes(UTF_8).length <= maxBytes && Encodings.isUnicode(text);
  }
}
