package dev.weir.mqtt;

import static dev.weir.api.Settings.require;

import io.netty.buffer.ByteBufUtil;
import java.util.regex.Pattern;

/** The rules for topics and other strings. A broker hangs up on a packet that breaks one. */
final class MqttText {
  private static final int MAX_BYTES = 0xFFFF;
  private static final Pattern FORBIDDEN =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{IsNoncharacterCodePoint}]");

  private MqttText() {}

  /** Whether text fits in 65,535 bytes, and has no control characters or noncharacters. */
  static boolean isString(String text) {
    return ByteBufUtil.utf8Bytes(text) <= MAX_BYTES && !FORBIDDEN.matcher(text).find();
  }

  static boolean isTopic(String text) {
    return !text.isEmpty() && !text.contains("+") && !text.contains("#") && isString(text);
  }

  static boolean isLevel(String text) {
    return isTopic(text) && !text.contains("/");
  }

  static void checkFilter(String filter) {
    require(!filter.startsWith("$share/"), "topics", "set group for a shared subscription");
    String withoutWildcards = filter.replaceAll("(?<![^/])(\\+(?![^/])|#\\z)", "x");
    require(
        isTopic(withoutWildcards),
        "topics",
        "must be topic filters, in which + is a whole level and # the whole last level");
  }

  static boolean matches(String filter, String topic) {
    String[] patterns = filter.split("/", -1);
    String[] levels = topic.split("/", -1);
    for (int i = 0; i < patterns.length; i++) {
      if (patterns[i].equals("#")) {
        return true;
      }
      if (i == levels.length || !(patterns[i].equals("+") || patterns[i].equals(levels[i]))) {
        return false;
      }
    }
    return patterns.length == levels.length;
  }
}
