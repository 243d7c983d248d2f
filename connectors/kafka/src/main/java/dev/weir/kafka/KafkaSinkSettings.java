package dev.weir.kafka;

import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link KafkaSink} writes, and how. */
public record KafkaSinkSettings(
    @Setting("Where to find the cluster: host:port, several parted by commas.") String brokers,
    @Setting("The topic to write to. It must exist.") String topic,
    @Setting("The field whose value is each message's key. Rows with one key keep their order.")
        @Nullable String key,
    @Setting("For each header's name, the field that gives its value.") Map<String, String> headers,
    @Setting("What is passed on from a Kafka source: any of key, headers and tombstones.")
        Set<Forwarded> forward,
    @Setting("How a row becomes a message's value. By default it is JSON.")
        @Nullable RowFormat format,
    @Setting("How long a broker may fail to answer before that counts as an outage.")
        Duration brokerTimeout,
    @Setting("The Kafka client's own properties, such as those for TLS and SASL.")
        Map<String, Secret> properties,
    @Setting("When a batch is sent.") Batching batch)
    implements ClientSettings {

  /** What a message of a Kafka source has beside its value. */
  public enum Forwarded {
    /** Unless the sink has a {@code key} of its own. */
    KEY,
    /** Except those that the sink sets, and those that describe how the old value was encoded. */
    HEADERS,
    /** Only together with their keys. */
    TOMBSTONES
  }

  public KafkaSinkSettings {
    forward = Set.copyOf(forward);
    headers = Collections.unmodifiableMap(new LinkedHashMap<>(headers));
    properties = Map.copyOf(properties);
    ClientSettings.check(brokers, brokerTimeout);
    Settings.requireLiteral(
        topic,
        "topic",
        "List a sink for each topic under sinks, each with a when that chooses its records.");
    ClientSettings.checkTopic(topic, "topic");
    properties.forEach(PropertyRules::checkForProducer);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs brokers and a topic. */
  public static final class Builder {
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final Map<String, Secret> properties = new HashMap<>();
    private @Nullable String brokers;
    private @Nullable String topic;
    private @Nullable String key;
    private Set<Forwarded> forward = Set.of(Forwarded.values());
    private @Nullable RowFormat format;
    private Duration brokerTimeout = Duration.ofSeconds(20);
    private Batching batch = new Batching(10_000, 8 << 20, Duration.ofMillis(100));

    private Builder() {}

    public Builder brokers(String addresses) {
      brokers = addresses;
      return this;
    }

    public Builder topic(String name) {
      topic = name;
      return this;
    }

    public Builder key(String field) {
      key = field;
      return this;
    }

    public Builder headers(Map<String, String> fieldsByHeader) {
      headers.putAll(fieldsByHeader);
      return this;
    }

    public Builder forward(Set<Forwarded> parts) {
      forward = parts;
      return this;
    }

    public Builder format(RowFormat writer) {
      format = writer;
      return this;
    }

    public Builder brokerTimeout(Duration timeout) {
      brokerTimeout = timeout;
      return this;
    }

    /**
     * Adds properties, each with a text or a {@link Secret}, which is read anew for each client.
     */
    public Builder properties(Map<String, ?> values) {
      values.forEach((name, value) -> properties.put(name, ClientSettings.secretOf(value)));
      return this;
    }

    public Builder batch(Batching limits) {
      batch = limits;
      return this;
    }

    public KafkaSinkSettings build() {
      return new KafkaSinkSettings(
          required(brokers, "brokers"),
          required(topic, "topic"),
          key,
          headers,
          forward,
          format,
          brokerTimeout,
          properties,
          batch);
    }
  }
}
