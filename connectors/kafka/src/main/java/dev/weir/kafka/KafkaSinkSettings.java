package dev.weir.kafka;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link KafkaSink} writes, and how. */
public record KafkaSinkSettings(
    @Setting("The cluster's address as `host:port`, or several separated by commas.")
        String brokers,
    @Setting("The topic to write to. It must exist.") String topic,
    @Setting("The field that gives each message's key. If absent, only a forwarded key is sent.")
        @Nullable String key,
    @Setting("For each header's name, the field that gives its value.") @Default("{}")
        Map<String, String> headers,
    @Setting("What is copied from the messages of a Kafka source.")
        @Default("[key, headers, tombstones]")
        Set<Forwarded> forward,
    @Setting("How a row becomes a message's value. If absent, as JSON.") @Nullable RowFormat format,
    @Setting("How long a broker may fail to answer before that counts as an outage.")
        @Default("20s")
        Duration brokerTimeout,
    @Setting(
            "Connects with TLS; `{}` trusts the JVM's certificates. If absent, `properties` decide.")
        @Nullable ClientTls tls,
    @Setting(
            "The Kafka client's own properties, such as those for SASL. Their values never appear in errors.")
        @Default("{}")
        Map<String, Secret> properties,
    @Setting("When a batch is sent.") @Default("{linger: 100ms}") Batching batch)
    implements KafkaClientSettings {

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
    KafkaClientSettings.check(brokers, brokerTimeout, tls, properties);
    Settings.requireLiteral(
        topic,
        "topic",
        "List a sink for each topic under sinks, each with a when that chooses its records.");
    KafkaClientSettings.checkTopic(topic, "topic");
    properties.forEach(PropertyRules.PRODUCER::check);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs brokers and a topic. */
  public static final class Builder extends KafkaSinkSettingsBuilder {
    private Builder() {}

    /** Adds headers to those that are set already. */
    public Builder headers(Map<String, String> fieldsByHeader) {
      headers = new LinkedHashMap<>(headers);
      headers.putAll(fieldsByHeader);
      return this;
    }

    /** Adds properties, each a text or a {@link Secret}, which is read anew for each client. */
    public Builder properties(Map<String, ?> values) {
      properties = KafkaClientSettings.merge(properties, values);
      return this;
    }
  }
}
