package dev.weir.mqtt;

import static dev.weir.api.Settings.require;

import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.datatypes.MqttTopicFilter;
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
 * A topic with places for fields, such as {@code sensors/{device}/alarms}. A value never leaves its
 * level unless the place is written {@code {+field}}. For one thread at a time.
 */
final class TopicTemplate {
  private static final Pattern PLACE = Pattern.compile("\\{(\\+?)([^{}+][^{}]*)}");

  private final List<Place> places = new ArrayList<>();
  private final String tail;
  private final MqttTopic sample;

  private record Place(String textBefore, MessageField field, boolean spansLevels) {}

  TopicTemplate(String template) {
    Matcher matcher = PLACE.matcher(template);
    int end = 0;
    for (; matcher.find(); end = matcher.end()) {
      places.add(
          new Place(
              template.substring(end, matcher.start()),
              new MessageField(matcher.group(2), "topic"),
              !matcher.group(1).isEmpty()));
    }
    tail = template.substring(end);
    sample = MqttTopic.of(sampleOf(template));
  }

  static void check(String template) {
    String sample = sampleOf(template);
    Settings.requireLiteral(
        template.contains("{{") ? template : sample,
        "topic",
        "Write a field in single braces, as in {type}. For a time, make such a field with a set step.");
    require(
        Topics.isTopic(sample) && !sample.contains("{") && !sample.contains("}"),
        "topic",
        "must be a topic without + and #, in which braces hold the name of a field");
  }

  /** Whether the filter takes the topics of a template, whatever level each place becomes. */
  static boolean isCovered(String template, String filter) {
    return MqttTopicFilter.of(filter).matches(MqttTopic.of(sampleOf(template)));
  }

  boolean isFixed() {
    return places.isEmpty();
  }

  void requireIn(Type.Struct type) {
    places.forEach(place -> place.field.requireIn(type));
  }

  /** A row that cannot give a topic is a record error. */
  MqttTopic topicOf(Row row) {
    if (isFixed()) {
      return sample;
    }
    StringBuilder topic = new StringBuilder();
    for (Place place : places) {
      String value = place.field.required(place.field.textIn(row));
      if (!(place.spansLevels ? Topics.isTopic(value) : Topics.isLevel(value))) {
        throw place.field.invalid(
            "a part of a topic must not be empty, or hold control characters, + or #"
                + (place.spansLevels ? "" : ", or /"));
      }
      if (topic.append(place.textBefore).isEmpty() && value.startsWith("$")) {
        throw place.field.invalid("topics that begin with $ are the broker's own");
      }
      topic.append(value);
    }
    try {
      return MqttTopic.of(topic.append(tail).toString());
    } catch (IllegalArgumentException _) {
      throw Errors.VALUE_INVALID.because("the topic is longer than 65,535 bytes");
    }
  }

  /** The template with a character of private use, which no filter names, in each place. */
  private static String sampleOf(String template) {
    return PLACE.matcher(template).replaceAll("\uE000");
  }
}
