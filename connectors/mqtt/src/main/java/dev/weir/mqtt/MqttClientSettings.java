package dev.weir.mqtt;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.requirePositive;

import dev.weir.api.Secret;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings that the source and the sink share. */
interface MqttClientSettings {
  String VERSION_5 = "5";

  String url();

  String version();

  @Nullable String user();

  @Nullable Secret password();

  @Nullable ClientTls tls();

  Duration keepAlive();

  Duration brokerTimeout();

  default BrokerAddress address() {
    return BrokerAddress.of(url());
  }

  default boolean isVersion5() {
    return version().equals(VERSION_5);
  }

  static void check(
      String url,
      String version,
      @Nullable String user,
      @Nullable Secret password,
      @Nullable ClientTls tls,
      Duration keepAlive,
      Duration brokerTimeout) {
    require(BrokerAddress.of(url).secure() || tls == null, "tls", "needs a url with mqtts://");
    require(version.equals(VERSION_5) || version.equals("3.1.1"), "version", "must be 5 or 3.1.1");
    require(password == null || user != null, "password", "needs user too");
    if (user != null) {
      checkName(user, "user");
    }
    require(
        keepAlive.toSeconds() > 0 && keepAlive.toHours() < 18,
        "keep_alive",
        "must be from a second to under 18 hours");
    requirePositive(brokerTimeout, "broker_timeout");
  }

  static void checkName(String name, String setting) {
    require(
        !name.isEmpty() && name.length() <= 10_000 && MqttText.isString(name),
        setting,
        "must be from 1 to 10,000 characters, and no control characters");
  }
}
