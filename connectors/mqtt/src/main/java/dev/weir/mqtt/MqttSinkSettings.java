package dev.weir.mqtt;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an {@link MqttSink} publishes, and how. */
public record MqttSinkSettings(
    @Setting(
            "`mqtt://host:port`, or `mqtts://host:port` for TLS. The ports default to 1883 and 8883.")
        String url,
    @Setting(
            "The topic. `{field}` stands for a field's text within one level, and `{+field}` for text that may hold `/`.")
        String topic,
    @Setting("For each user property's name, the field that gives its value. Version 5 only.")
        @Default("{}")
        Map<String, String> headers,
    @Setting(
            "What is passed on from an MQTT source: `headers`, or `[]` for nothing. Version 5 only.")
        @Default("[headers]")
        Set<Forwarded> forward,
    @Setting("How a row becomes a message's body. By default it is JSON.")
        @Nullable RowFormat format,
    @Setting("Whether the broker keeps each topic's last message for later subscribers.")
        @Default("false")
        boolean retain,
    @Setting(
            "Whether a message that the broker says nobody subscribes to is a failure. Retained ones never are.")
        @Default("true")
        boolean requireSubscriber,
    @Setting(
            "Whether, in version 3.1.1, the sink subscribes to its topics to check that the broker passes its messages on.")
        @Default("true")
        boolean readBack,
    @Setting("The largest packet. A lower limit that a broker of version 5 announces also applies.")
        @Default("256MiB")
        int maxMessageSize,
    @Setting(
            "The client id is this and 16 random hexadecimal digits, so it never takes over a session.")
        @Default("weir")
        String clientIdPrefix,
    @Setting("The protocol's version: `5` or `3.1.1`.") @Default("5") String version,
    @Setting("The user to log in as. Without it, the client is anonymous.") @Nullable String user,
    @Setting("That user's password. It is read anew for each connection.")
        @Nullable Secret password,
    @Setting(
            "For `mqtts`: whom to trust, if not whom the JVM trusts, and a certificate to log in with.")
        @Nullable ClientTls tls,
    @Setting("A silent connection is pinged after this long, and given up after as long again.")
        @Default("20s")
        Duration keepAlive,
    @Setting("How long a connect, a subscribe or a publish may go unanswered.") @Default("20s")
        Duration brokerTimeout,
    @Setting("When a batch is sent.") @Default("{linger: 5ms}") Batching batch)
    implements MqttClientSettings {

  private static final int MAX_PACKET_BYTES = 256 << 20;

  /** What a message of an MQTT source has beside its topic and body. */
  public enum Forwarded {
    /** The user properties, except those that the sink sets or that describe the old encoding. */
    HEADERS
  }

  public MqttSinkSettings {
    forward = Set.copyOf(forward);
    MqttClientSettings.check(url, version, user, password, tls, keepAlive, brokerTimeout);
    TopicTemplate.check(topic);
    headers = Map.copyOf(headers);
    require(headers.isEmpty() || version.equals(VERSION_5), "headers", "needs version 5");
    headers.keySet().forEach(name -> MqttClientSettings.checkName(name, "headers"));
    require(
        maxMessageSize >= 128 && maxMessageSize <= MAX_PACKET_BYTES,
        "max_message_size",
        "must be from 128 bytes to 256 MiB");
    MqttClientSettings.checkName(clientIdPrefix, "client_id_prefix");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs a URL and a topic. */
  public static final class Builder extends MqttSinkSettingsBuilder {
    private Builder() {}
  }
}
