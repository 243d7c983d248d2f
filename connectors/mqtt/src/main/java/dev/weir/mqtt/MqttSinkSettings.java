package dev.weir.mqtt;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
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
    @Setting("The broker: mqtt://host:port, or mqtts://host:port for TLS.") String url,
    @Setting(
            "The topic. {field} stands for the value of a field, and {+field} for one that may hold slashes.")
        String topic,
    @Setting("For each user property's name, the field that gives its value. Version 5 only.")
        Map<String, String> headers,
    @Setting("What is passed on from an MQTT source in version 5: headers, or nothing.")
        Set<Forwarded> forward,
    @Setting("How a row becomes a message's body. By default it is JSON.")
        @Nullable RowFormat format,
    @Setting("Whether the broker keeps each topic's last message for later subscribers.")
        boolean retain,
    @Setting(
            "Whether a message that the broker says nobody subscribes to is a failure. Retained ones never are.")
        boolean requireSubscriber,
    @Setting(
            "Whether, in version 3.1.1, the sink subscribes to its topics to see that the broker passes its messages on.")
        boolean readBack,
    @Setting(
            value = "The largest packet that the broker takes. A larger row is a record error.",
            size = true)
        int maxMessageSize,
    @Setting("What the sink's client id begins with. The rest is random.") String clientIdPrefix,
    @Setting("The protocol's version: 5 or 3.1.1.") String version,
    @Setting("The user to log in as.") @Nullable String user,
    @Setting("That user's password.") @Nullable Secret password,
    @Setting("Whom an mqtts address trusts, and the certificate to log in with.")
        @Nullable ClientTls tls,
    @Setting("How often a silent connection is checked, in whole seconds.") Duration keepAlive,
    @Setting("How long the broker may fail to answer before that counts as an outage.")
        Duration brokerTimeout,
    @Setting("When a batch is sent.") Batching batch)
    implements ClientSettings {

  private static final int MAX_PACKET_BYTES = 256 << 20;

  /** What a message of an MQTT source has beside its topic and body. */
  public enum Forwarded {
    /** The user properties, except those that the sink sets or that describe the old encoding. */
    HEADERS
  }

  public MqttSinkSettings {
    forward = Set.copyOf(forward);
    ClientSettings.check(url, version, tls);
    ClientSettings.checkLogin(user, password);
    ClientSettings.checkTimes(keepAlive, brokerTimeout);
    TopicTemplate.check(topic);
    headers = Map.copyOf(headers);
    require(headers.isEmpty() || version.equals(VERSION_5), "headers", "needs version 5");
    headers.keySet().forEach(name -> ClientSettings.checkName(name, "headers"));
    require(
        maxMessageSize >= 128 && maxMessageSize <= MAX_PACKET_BYTES,
        "max_message_size",
        "must be from 128 bytes to 256 MiB");
    ClientSettings.checkName(clientIdPrefix, "client_id_prefix");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs a URL and a topic. */
  public static final class Builder extends ClientBuilder<Builder> {
    private @Nullable String topic;
    private Map<String, String> headers = Map.of();
    private Set<Forwarded> forward = Set.of(Forwarded.values());
    private @Nullable RowFormat format;
    private boolean retain = false;
    private boolean requireSubscriber = true;
    private boolean readBack = true;
    private int maxMessageSize = MAX_PACKET_BYTES;
    private String clientIdPrefix = "weir";
    private Batching batch = new Batching(10_000, 8 << 20, Duration.ofMillis(5));

    private Builder() {}

    public Builder topic(String value) {
      topic = value;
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

    public Builder retain(boolean value) {
      retain = value;
      return this;
    }

    public Builder requireSubscriber(boolean value) {
      requireSubscriber = value;
      return this;
    }

    public Builder readBack(boolean value) {
      readBack = value;
      return this;
    }

    public Builder maxMessageSize(int value) {
      maxMessageSize = value;
      return this;
    }

    public Builder clientIdPrefix(String value) {
      clientIdPrefix = value;
      return this;
    }

    public Builder batch(Batching value) {
      batch = value;
      return this;
    }

    public MqttSinkSettings build() {
      return new MqttSinkSettings(
          required(url, "url"),
          required(topic, "topic"),
          headers,
          forward,
          format,
          retain,
          requireSubscriber,
          readBack,
          maxMessageSize,
          clientIdPrefix,
          version,
          user,
          password,
          tls,
          keepAlive,
          brokerTimeout,
          batch);
    }
  }
}
