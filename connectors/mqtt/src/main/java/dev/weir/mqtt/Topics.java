package dev.weir.mqtt;

import static dev.weir.api.Settings.require;

import com.hivemq.client.mqtt.datatypes.MqttTopicFilter;
import com.hivemq.client.mqtt.datatypes.MqttUtf8String;

/** What topics, filters and other texts may hold. A broker hangs up on a packet that breaks it. */
final class Topics {
  private Topics() {}

  /** Whether it fits in 65,535 bytes, and has no control characters or noncharacters. */
  static boolean isText(String text) {
    try {
      return !MqttUtf8String.of(text).containsShouldNotCharacters();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  static boolean isTopic(String text) {
    return !text.isEmpty() && !text.contains("+") && !text.contains("#") && isText(text);
  }

  static boolean isLevel(String text) {
    return isTopic(text) && !text.contains("/");
  }

  static void checkFilter(String filter) {
    require(!filter.startsWith("$share/"), "topics", "set group for a shared subscription");
    require(
        isFilter(filter),
        "topics",
        "must be topic filters, in which + is a whole level and # the whole last level");
  }

  private static boolean isFilter(String text) {
    try {
      return !MqttTopicFilter.of(text).containsShouldNotCharacters();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
