package dev.weir.rocketmq;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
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
    @Setting("`host:port`, or several separated by commas or semicolons. Each is tried in turn.")
        String nameServers,
    @Setting(
            "The topic to write to. It must exist, and is never created. No field or time is filled in.")
        String topic,
    @Setting(
            "The field that gives `KEYS` and picks the queue. Without it, the key is the message's id.")
        @Nullable String key,
    @Setting("The field that gives the tag. Without it, a message has none of its own.")
        @Nullable String tag,
    @Setting(
            "For each user property, the field that gives its value. RocketMQ's own names, such as `DELAY`, are refused.")
        @Default("{}")
        Map<String, String> headers,
    @Setting("What is passed on from a RocketMQ source, unless `key`, `tag` or `headers` sets it.")
        @Default("[key, tag, headers]")
        Set<Forwarded> forward,
    @Setting("How a row becomes a message's body. By default it is JSON.")
        @Nullable RowFormat format,
    @Setting("The brokers' `maxMessageSize`. A larger row is a record error.") @Default("4MiB")
        int maxMessageSize,
    @Setting("The user, for brokers that have ACL on. Without it, requests are not signed.")
        @Nullable String accessKey,
    @Setting("That user's secret. It is read anew for each connection.") @Nullable Secret secretKey,
    @Setting("Turns on TLS, for name servers and brokers. `{}` trusts what the JVM trusts.")
        @Nullable ClientTls tls,
    @Setting("How long a server may fail to answer before that counts as an outage.")
        @Default("20s")
        Duration brokerTimeout,
    @Setting("When a batch is sent.") @Default("{linger: 100ms}") Batching batch)
    implements RocketMqClientSettings {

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
    RocketMqClientSettings.check(nameServers, accessKey, secretKey, brokerTimeout);
    Settings.requireLiteral(
        topic, "topic", "Give each topic a sink of its own under sinks, with when, or use tag.");
    RocketMqClientSettings.checkName(topic, "topic");
    require(!topic.startsWith("%RETRY%"), "topic", "a group's retry topic cannot be written to");
    require(
        maxMessageSize >= 1 << 10 && maxMessageSize <= 15 << 20,
        "max_message_size",
        "must be from 1 KiB to 15 MiB");
    for (String name : headers.keySet()) {
      require(
          OutgoingMessageFactory.isUserProperty(name)
              && !name.isBlank()
              && !OutgoingMessageFactory.hasSeparator(name),
          "headers." + name,
          "must be a name that RocketMQ does not keep for itself");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs name servers and a topic. */
  public static final class Builder extends RocketMqSinkSettingsBuilder {
    private Builder() {}
  }
}
