package dev.weir.rocketmq;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link RocketMqSink} writes, and how. */
public record RocketMqSinkSettings(
    @Setting("Where to find the cluster: host:port, several parted by commas.") String nameServers,
    @Setting("The topic to write to. It must exist.") String topic,
    @Setting("The field whose value is each message's key. Rows with one key keep their order.")
        @Nullable String key,
    @Setting("The field whose value is each message's tag.") @Nullable String tag,
    @Setting("For each user property's name, the field that gives its value.")
        Map<String, String> headers,
    @Setting("What is passed on from a RocketMQ source: any of key, tag and headers.")
        Set<Forwarded> forward,
    @Setting("How a row becomes a message's body. By default it is JSON.")
        @Nullable RowFormat format,
    @Setting(value = "The brokers' maxMessageSize. A larger row is a record error.", size = true)
        int maxMessageSize,
    @Setting("The user, for brokers that have ACL on.") @Nullable String accessKey,
    @Setting("That user's secret.") @Nullable Secret secretKey,
    @Setting("Turns on TLS, for name servers and brokers. Write {} to trust what the JVM trusts.")
        @Nullable ClientTls tls,
    @Setting("How long a server may fail to answer before that counts as an outage.")
        Duration brokerTimeout,
    @Setting("When a batch is sent.") Batching batch)
    implements ClientSettings {

  /** What a message of a RocketMQ source has beside its body. The sink's own settings win. */
  public enum Forwarded {
    KEY,
    TAG,
    /** The user properties, except those that describe how the old body was encoded. */
    HEADERS
  }

  public RocketMqSinkSettings {
    forward = Set.copyOf(forward);
    headers = Map.copyOf(headers);
    ClientSettings.check(nameServers, accessKey, secretKey, brokerTimeout);
    Settings.requireLiteral(
        topic, "topic", "Give each topic a sink of its own under sinks, with when, or use tag.");
    ClientSettings.checkName(topic, "topic");
    require(!topic.startsWith("%RETRY%"), "topic", "a group's retry topic cannot be written to");
    require(
        maxMessageSize >= 1 << 10 && maxMessageSize <= 15 << 20,
        "max_message_size",
        "must be from 1 KiB to 15 MiB");
    for (String name : headers.keySet()) {
      require(
          Messages.isUserProperty(name) && !name.isBlank() && !Messages.hasSeparator(name),
          "headers." + name,
          "must be a name that RocketMQ does not keep for itself");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs name servers and a topic. */
  public static final class Builder extends ClientBuilder<Builder> {
    private @Nullable String topic;
    private @Nullable String key;
    private @Nullable String tag;
    private Map<String, String> headers = Map.of();
    private Set<Forwarded> forward = Set.of(Forwarded.values());
    private @Nullable RowFormat format;
    private int maxMessageSize = 4 << 20;
    private Batching batch = new Batching(10_000, 8 << 20, Duration.ofMillis(100));

    private Builder() {}

    public Builder topic(String value) {
      topic = value;
      return this;
    }

    public Builder key(String value) {
      key = value;
      return this;
    }

    public Builder tag(String value) {
      tag = value;
      return this;
    }

    public Builder headers(Map<String, String> value) {
      headers = value;
      return this;
    }

    public Builder forward(Set<Forwarded> parts) {
      forward = parts;
      return this;
    }

    public Builder format(RowFormat value) {
      format = value;
      return this;
    }

    public Builder maxMessageSize(int value) {
      maxMessageSize = value;
      return this;
    }

    public Builder batch(Batching value) {
      batch = value;
      return this;
    }

    public RocketMqSinkSettings build() {
      return new RocketMqSinkSettings(
          required(nameServers, "name_servers"),
          required(topic, "topic"),
          key,
          tag,
          headers,
          forward,
          format,
          maxMessageSize,
          accessKey,
          secretKey,
          tls,
          brokerTimeout,
          batch);
    }
  }
}
