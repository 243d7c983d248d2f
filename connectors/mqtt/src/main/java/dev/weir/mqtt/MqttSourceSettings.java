package dev.weir.mqtt;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.requirePositive;

import dev.weir.api.Secret;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an {@link MqttSource} subscribes to, and under which session. */
public record MqttSourceSettings(
    @Setting(
            "`mqtt://host:port`, or `mqtts://host:port` for TLS. The ports default to 1883 and 8883.")
        String url,
    @Setting(
            "Topic filters, which may hold `+` and `#`. One that is removed is unsubscribed at the next start.")
        List<String> topics,
    @Setting("Names the session. It must stay the same, and no other client may use it.")
        String clientId,
    @Setting("Makes the subscriptions shared: each message goes to one member of this group.")
        @Nullable String group,
    @Setting("Whether a new subscription begins with each topic's retained message.")
        @Default("true")
        boolean retained,
    @Setting(
            "How long the broker keeps the session while the source is away. In 3.1.1 the broker decides.")
        @Default("30d")
        Duration sessionExpiry,
    @Setting("If the broker no longer has the session: `fail`, or `continue` with a warning.")
        @Default("fail")
        OnSessionLost onSessionLost,
    @Setting(
            "Ends the run once the broker has had nothing to send for this long. Without it, the run is endless.")
        @Nullable Duration untilIdle,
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
        Duration brokerTimeout)
    implements MqttClientSettings {

  /** What follows when the broker has dropped the session, and the messages in it. */
  public enum OnSessionLost {
    FAIL,
    CONTINUE
  }

  public MqttSourceSettings {
    MqttClientSettings.check(url, version, user, password, tls, keepAlive, brokerTimeout);
    topics = List.copyOf(topics);
    require(!topics.isEmpty(), "topics", "must name at least one topic");
    topics.forEach(MqttText::checkFilter);
    MqttClientSettings.checkName(clientId, "client_id");
    require(group == null || MqttText.isLevel(group), "group", "must be a name without /, + and #");
    requirePositive(sessionExpiry, "session_expiry");
    require(sessionExpiry.toSeconds() > 0, "session_expiry", "must be at least a second");
    if (untilIdle != null) {
      requirePositive(untilIdle, "until_idle");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs a URL, topics and a client id. */
  public static final class Builder extends MqttSourceSettingsBuilder {
    private Builder() {}
  }
}
