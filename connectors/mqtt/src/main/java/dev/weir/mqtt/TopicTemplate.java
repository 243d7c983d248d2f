package dev.weir.mqtt;

import static dev.weir.api.Settings.require;

import dev.weir.api.Settings;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.MessageField;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A topic with placeholders for fields, such as {@code sensors/{device}/alarms}. A value never
 * leaves its level unless the placeholder is written {@code {+field}}. For one thread at a time.
 */
final class TopicTemplate {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\+?)([^{}+][^{}]*)}");

  private final List<Placeholder> placeholders = new ArrayList<>();
  private final String tail;

  private record Placeholder(String textBefore, MessageField field, boolean spansLevels) {}

  TopicTemplate(String template) {
    int end = 0;
    for (Matcher match = PLACEHOLDER.matcher(template); match.find(); end = match.end()) {
      String before = template.substring(end, match.start());
      MessageField field = new MessageField(match.group(2), "topic");
      placeholders.add(new Placeholder(before, field, match.group(1).equals("+")));
    }
    tail = template.substring(end);
  }

  static void check(String template) {
    String sample = sampleOf(template);
    Settings.requireLiteral(
        template.contains("{{") ? template : sample,
        "topic",
        "Write a field in single braces, as in {type}. For a time, make such a field with a set step.");
    require(
        MqttText.isTopic(sample) && !sample.contains("{") && !sample.contains("}"),
        "topic",
        "must be a topic without + and #, in which braces hold the name of a field");
  }

  /** Whether the filter matches the topics of a template, whatever values its fields have. */
  static boolean isMatchedBy(String template, String filter) {
    return MqttText.matches(filter, sampleOf(template));
  }

  boolean isFixed() {
    return placeholders.isEmpty();
  }

  void requireIn(Type.Struct type) {
    placeholders.forEach(placeholder -> placeholder.field.requireIn(type));
  }

  /** Throws a record error for a row whose fields make no valid topic. */
  String topicOf(Row row) {
    if (isFixed()) {
      return tail;
    }
    StringBuilder topic = new StringBuilder();
    for (Placeholder placeholder : placeholders) {
      String value = placeholder.field.required(placeholder.field.textIn(row));
      if (!(placeholder.spansLevels ? MqttText.isTopic(value) : MqttText.isLevel(value))) {
        throw placeholder.field.invalid(
            "a part of a topic must not be empty, or hold control characters, + or #"
                + (placeholder.spansLevels ? "" : ", or /"));
      }
      if (topic.append(placeholder.textBefore).isEmpty() && value.startsWith("$")) {
        throw placeholder.field.invalid("topics that begin with $ are the broker's own");
      }
      topic.append(value);
    }
    if (!MqttText.isString(topic.append(tail).toString())) {
      throw Errors.VALUE_INVALID.because("the topic is longer than 65,535 bytes");
    }
    return topic.toString();
  }

  /** The template with a character of private use, which no filter names, in each placeholder. */
  private static String sampleOf(String template) {
    return PLACEHOLDER.matcher(template).replaceAll("\uE000");
  }
}
