package dev.weir.kafka;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
import dev.weir.api.config.Setting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** What a {@link KafkaSource} reads, and how. */
public record KafkaSourceSettings(
    @Setting("Where to find the cluster: host:port, several parted by commas.") String brokers,
    @Setting("The topics to read.") List<String> topics,
    @Setting("In place of topics: a regular expression that matches their whole names.")
        @Nullable String pattern,
    @Setting("The consumer group, which holds the committed offsets.") String group,
    @Setting("When to finish: once stopped, or at the end offsets seen at start.") Until until,
    @Setting("Where a group starts that has no committed offset.") Start start,
    @Setting("What to do when the next offset to read is no longer in its partition.")
        OnOffsetGone onOffsetGone,
    @Setting("How long a broker may fail to answer before that counts as an outage.")
        Duration brokerTimeout,
    @Setting("The Kafka client's own properties, such as those for TLS and SASL.")
        Map<String, Secret> properties)
    implements ClientSettings {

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
    ClientSettings.check(brokers, brokerTimeout);
    require(topics.isEmpty() != (pattern == null), "topics", "give either topics or a pattern");
    topics.forEach(topic -> ClientSettings.checkTopic(topic, "topics"));
    require(pattern == null || compiles(pattern), "pattern", "must be a regular expression");
    require(!group.isBlank(), "group", "must not be blank");
    properties.forEach(PropertyRules::checkForConsumer);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Whether this is one of the topics to read. */
  boolean includes(String topic) {
    return pattern == null ? topics.contains(topic) : topic.matches(pattern);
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
      return topics(List.of(names));
    }

    public Builder topics(List<String> names) {
      topics = names;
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
      return until(Until.END);
    }

    public Builder until(Until when) {
      until = when;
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

    /** Adds properties, each with a text or a {@link Secret}. */
    public Builder properties(Map<String, ?> values) {
      values.forEach((name, value) -> property(name, ClientSettings.secretOf(value)));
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
