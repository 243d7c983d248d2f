package dev.weir.kafka;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link KafkaSource} reads, and how.
 *
 * @param brokers where to find the cluster: {@code host:port}, several parted by commas
 * @param topics the topics to read; empty if there is a pattern
 * @param pattern a regular expression that the whole name of each topic to read matches
 * @param group the consumer group, which holds the committed offsets
 * @param until when to finish
 * @param start where a group starts that has no committed offset
 * @param onOffsetGone what to do when the next offset to read is no longer in its partition
 * @param brokerTimeout how long a broker may fail to answer before that counts as an outage
 * @param properties the Kafka client's own properties, such as those for TLS and SASL
 */
public record KafkaSourceSettings(
    String brokers,
    List<String> topics,
    @Nullable String pattern,
    String group,
    Until until,
    Start start,
    OnOffsetGone onOffsetGone,
    Duration brokerTimeout,
    Map<String, Secret> properties) {

  private static final Pattern BROKER =
      Pattern.compile("\\s*(\\w+://)?[\\w.:%\\[\\]-]+:(\\d{1,5})\\s*");
  private static final Pattern TOPIC = Pattern.compile("[\\w.-]{1,249}");

  /** When a run finishes. */
  public enum Until {
    /** Never by itself. */
    STOPPED,
    /** At the end offsets that the partitions had when the run started. */
    END
  }

  /** Where a new group starts. Partitions that appear later are always read from their start. */
  public enum Start {
    EARLIEST,
    LATEST
  }

  /** What to do when retention, or a truncation, has removed the next offset to read. */
  public enum OnOffsetGone {
    /** Stops the pipeline. */
    FAIL,
    /** Goes on from the earliest offset that is left, with a warning and a count. */
    EARLIEST
  }

  public KafkaSourceSettings {
    topics = topics.stream().distinct().toList();
    properties = Map.copyOf(properties);
    require(
        Stream.of(brokers.split(",", -1)).allMatch(KafkaSourceSettings::isAddress),
        "brokers",
        "must be host:port, or several parted by commas");
    require(topics.isEmpty() != (pattern == null), "topics", "give either topics or a pattern");
    require(
        topics.stream().allMatch(TOPIC.asMatchPredicate()),
        "topics",
        "a name has 1 to 249 letters, digits, dots, underscores and hyphens");
    require(pattern == null || compiles(pattern), "pattern", "must be a regular expression");
    require(!group.isBlank(), "group", "must not be blank");
    require(
        brokerTimeout.compareTo(Duration.ofSeconds(1)) >= 0
            && brokerTimeout.compareTo(Duration.ofHours(1)) <= 0,
        "broker_timeout",
        "must be between a second and an hour");
    properties.forEach(ClientProperties::check);
  }

  public static Builder builder() {
    return new Builder();
  }

  private static boolean isAddress(String broker) {
    Matcher address = BROKER.matcher(broker);
    return address.matches() && Integer.parseInt(address.group(2)) <= 0xFFFF;
  }

  private static boolean compiles(String pattern) {
    try {
      var _ = Pattern.compile(pattern);
      return true;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }

  /** Needs brokers, a group, and topics or a pattern. */
  public static final class Builder {
    private final Map<String, Secret> properties = new HashMap<>();
    private @Nullable String brokers;
    private List<String> topics = List.of();
    private @Nullable String pattern;
    private @Nullable String group;
    private Until until = Until.STOPPED;
    private Start start = Start.EARLIEST;
    private OnOffsetGone onOffsetGone = OnOffsetGone.FAIL;
    private Duration brokerTimeout = Duration.ofSeconds(20);

    private Builder() {}

    public Builder brokers(String addresses) {
      brokers = addresses;
      return this;
    }

    public Builder topics(String... names) {
      topics = List.of(names);
      return this;
    }

    public Builder pattern(String regularExpression) {
      pattern = regularExpression;
      return this;
    }

    public Builder group(String name) {
      group = name;
      return this;
    }

    public Builder untilEnd() {
      until = Until.END;
      return this;
    }

    public Builder start(Start where) {
      start = where;
      return this;
    }

    public Builder onOffsetGone(OnOffsetGone action) {
      onOffsetGone = action;
      return this;
    }

    public Builder brokerTimeout(Duration timeout) {
      brokerTimeout = timeout;
      return this;
    }

    public Builder property(String name, String value) {
      return property(name, Secret.of(value));
    }

    /** The secret is read anew for each client, so a rotated one is used after the next failure. */
    public Builder property(String name, Secret value) {
      properties.put(name, value);
      return this;
    }

    public Builder properties(Map<String, String> values) {
      values.forEach(this::property);
      return this;
    }

    public KafkaSourceSettings build() {
      return new KafkaSourceSettings(
          required(brokers, "brokers"),
          topics,
          pattern,
          required(group, "group"),
          until,
          start,
          onOffsetGone,
          brokerTimeout,
          properties);
    }
  }
}
