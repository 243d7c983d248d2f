package dev.weir.rocketmq;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the source and the sink reach a cluster, and the rules for those settings. */
interface RocketMqClientSettings {
  String nameServers();

  @Nullable String accessKey();

  @Nullable Secret secretKey();

  @Nullable ClientTls tls();

  Duration brokerTimeout();

  static List<String> addresses(String nameServers) {
    return Stream.of(nameServers.split("[,;]", -1)).map(String::strip).toList();
  }

  static void check(
      String nameServers,
      @Nullable String accessKey,
      @Nullable Secret secretKey,
      Duration timeout) {
    require(
        addresses(nameServers).stream().allMatch(RocketMqClientSettings::isAddress),
        "name_servers",
        "must be host:port, or several parted by commas or semicolons");
    require(accessKey == null || !accessKey.isEmpty(), "access_key", "must not be empty");
    require(accessKey == null || secretKey != null, "access_key", "needs secret_key too");
    require(secretKey == null || accessKey != null, "secret_key", "needs access_key too");
    require(
        timeout.compareTo(Duration.ofSeconds(1)) >= 0 && timeout.toMinutes() < 60,
        "broker_timeout",
        "must be from a second to under an hour");
  }

  /** The rule for the names of topics and of groups. */
  static void checkName(String name, String setting) {
    require(
        name.matches("[\\w%|-]{1,120}"),
        setting,
        "a name has 1 to 120 letters, digits, underscores, hyphens, % and |");
  }

  private static boolean isAddress(String text) {
    return text.matches("[\\w.:%\\[\\]-]+:\\d{1,5}")
        && Integer.parseInt(text.substring(text.lastIndexOf(':') + 1)) <= 0xFFFF;
  }
}
