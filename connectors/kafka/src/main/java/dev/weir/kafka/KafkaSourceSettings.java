package dev.weir.kafka;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** What a {@link KafkaSource} reads, and how. */
public record KafkaSourceSettings(
    @Setting("The cluster's address as `host:port`, or several separated by commas.")
        String brokers,
    @Setting("The topics to read.") @Default("[]") List<String> topics,
    @Setting("In place of `topics`: a Java regular expression that matches whole topic names.")
        @Nullable String pattern,
    @Setting("The consumer group, which holds the committed offsets.") String group,
    @Setting("When to finish: once stopped, or at the end offsets seen at start.")
        @Default("stopped")
        Until until,
    @Setting("Where a group starts that has no committed offset.") @Default("earliest") Start start,
    @Setting("What to do when the next offset to read is no longer in its partition.")
        @Default("fail")
        OnOffsetGone onOffsetGone,
    @Setting("How long a broker may fail to answer before that counts as an outage.")
        @Default("20s")
        Duration brokerTimeout,
    @Setting(
            "Connects with TLS; `{}` trusts the JVM's certificates. If absent, `properties` decide.")
        @Nullable ClientTls tls,
    @Setting(
            "The Kafka client's own properties, such as those for SASL. Their values never appear in errors.")
        @Default("{}")
        Map<String, Secret> properties)
    implements KafkaClientSettings {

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
    KafkaClientSettings.check(brokers, brokerTimeout, tls, properties);
    require(topics.isEmpty() != (pattern == null), "topics", "give either topics or a pattern");
    topics.forEach(topic -> KafkaClientSettings.checkTopic(topic, "topics"));
    require(pattern == null || compiles(pattern), "pattern", "must be a regular expression");
    require(!group.isBlank(), "group", "must not be blank");
    properties.forEach(PropertyRules.CONSUMER::check);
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
  public static final class Builder extends KafkaSourceSettingsBuilder {
    private Builder() {}

    public Builder untilEnd() {
      return until(Until.END);
    }

    public Builder property(String name, String value) {
      return properties(Map.of(name, value));
    }

    /** The secret is read anew for each client, so a rotated one is used after the next failure. */
    public Builder property(String name, Secret value) {
      return properties(Map.of(name, value));
    }

    /** Adds properties, each with a text or a {@link Secret}. */
    public Builder properties(Map<String, ?> values) {
      properties = KafkaClientSettings.merge(properties, values);
      return this;
    }
  }
}
