package dev.weir.kafka;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the source and the sink reach a cluster, and the rules for those settings. */
interface KafkaClientSettings {
  String brokers();

  Duration brokerTimeout();

  @Nullable ClientTls tls();

  Map<String, Secret> properties();

  default boolean sharesBrokerWith(KafkaClientSettings other) {
    return !Collections.disjoint(addresses(brokers()), addresses(other.brokers()));
  }

  private static List<String> addresses(String brokers) {
    return Stream.of(brokers.split(",", -1)).map(String::strip).toList();
  }

  static void check(
      String brokers,
      Duration brokerTimeout,
      @Nullable ClientTls tls,
      Map<String, Secret> properties) {
    ClientVersion.requireSupported();
    require(
        addresses(brokers).stream().allMatch(KafkaClientSettings::isAddress),
        "brokers",
        "must be host:port, or several parted by commas");
    require(
        brokerTimeout.compareTo(Duration.ofSeconds(1)) >= 0
            && brokerTimeout.compareTo(Duration.ofHours(1)) <= 0,
        "broker_timeout",
        "must be between a second and an hour");
    if (tls != null) {
      checkTlsProperties(properties);
    }
  }

  static void checkTopic(String name, String setting) {
    require(
        name.matches("[\\w.-]{1,249}"),
        setting,
        "a name has 1 to 249 letters, digits, dots, underscores and hyphens");
  }

  /** Refuses a property that {@code tls} would override or that contradicts it. */
  private static void checkTlsProperties(Map<String, Secret> properties) {
    for (String name : properties.keySet()) {
      require(
          !name.startsWith("ssl."),
          "properties." + name,
          "cannot be combined with tls: set up TLS with either tls or the ssl properties");
    }
    Secret protocol = properties.get("security.protocol");
    require(
        protocol == null || protocol.reveal().strip().matches("(?i)(SASL_)?SSL"),
        "properties.security.protocol",
        "must be SSL or SASL_SSL, or be left out, when tls is set");
  }

  /** A copy of the properties with some added, each as a text or a secret. */
  static Map<String, Secret> merge(Map<String, Secret> properties, Map<String, ?> added) {
    Map<String, Secret> merged = new HashMap<>(properties);
    added.forEach(
        (name, value) ->
            merged.put(
                name, value instanceof Secret secret ? secret : Secret.of(value.toString())));
    return merged;
  }

  private static boolean isAddress(String broker) {
    Matcher address =
        Pattern.compile("\\s*(\\w+://)?[\\w.:%\\[\\]-]+:(\\d{1,5})\\s*").matcher(broker);
    return address.matches() && Integer.parseInt(address.group(2)) <= 0xFFFF;
  }
}
