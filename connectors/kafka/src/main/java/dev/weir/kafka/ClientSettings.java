package dev.weir.kafka;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How the source and the sink reach a cluster, and the rules for those settings. */
interface ClientSettings {
  String brokers();

  Duration brokerTimeout();

  Map<String, Secret> properties();

  default boolean sharesBrokerWith(ClientSettings other) {
    return !Collections.disjoint(addresses(brokers()), addresses(other.brokers()));
  }

  private static List<String> addresses(String brokers) {
    return Stream.of(brokers.split(",", -1)).map(String::strip).toList();
  }

  static void check(String brokers, Duration brokerTimeout) {
    ClientVersion.requireSupported();
    require(
        Stream.of(brokers.split(",", -1)).allMatch(ClientSettings::isAddress),
        "brokers",
        "must be host:port, or several parted by commas");
    require(
        brokerTimeout.compareTo(Duration.ofSeconds(1)) >= 0
            && brokerTimeout.compareTo(Duration.ofHours(1)) <= 0,
        "broker_timeout",
        "must be between a second and an hour");
  }

  static void checkTopic(String name, String setting) {
    require(
        name.matches("[\\w.-]{1,249}"),
        setting,
        "a name has 1 to 249 letters, digits, dots, underscores and hyphens");
  }

  /** A property's value, which is a {@link Secret} already or is made one from its text. */
  static Secret secretOf(Object value) {
    return value instanceof Secret secret ? secret : Secret.of(value.toString());
  }

  private static boolean isAddress(String broker) {
    Matcher address =
        Pattern.compile("\\s*(\\w+://)?[\\w.:%\\[\\]-]+:(\\d{1,5})\\s*").matcher(broker);
    return address.matches() && Integer.parseInt(address.group(2)) <= 0xFFFF;
  }
}
