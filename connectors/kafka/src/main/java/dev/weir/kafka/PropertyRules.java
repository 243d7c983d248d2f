package dev.weir.kafka;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Which of the clients' properties a user may set, and the values of those that are fixed. */
final class PropertyRules {
  /** The client's own defaults for these lose data or make topics. */
  static final Map<String, String> CONSUMER_FIXED =
      Map.of(
          "enable.auto.commit", "false",
          "auto.offset.reset", "none",
          "allow.auto.create.topics", "false",
          "check.crcs", "true");

  private static final Map<String, String> CONSUMER_REFUSALS =
      Map.of(
          "enable.auto.commit", "offsets are committed only once their records are delivered",
          "auto.offset.reset", "use the settings start and on_offset_gone",
          "allow.auto.create.topics", "a source never creates topics",
          "check.crcs", "damaged records would pass unnoticed",
          "bootstrap.servers", "use the setting brokers",
          "group.id", "use the setting group",
          "key.deserializer", "keys are read as bytes",
          "value.deserializer", "values are decoded by the pipeline's format",
          "interceptor.classes", "an interceptor can drop records and hide offsets");

  /** Without these, an acknowledged message can be lost, or a resent one stored out of order. */
  static final Map<String, String> PRODUCER_FIXED =
      Map.of(
          "acks", "all",
          "enable.idempotence", "true",
          "max.in.flight.requests.per.connection", "1",
          "partitioner.ignore.keys", "false");

  private static final Map<String, String> PRODUCER_REFUSALS =
      Map.of(
          "acks", "a message is delivered only once all in-sync replicas have it",
          "enable.idempotence", "the client's own resends would make duplicates",
          "max.in.flight.requests.per.connection", "a later batch could overtake a refused one",
          "partitioner.ignore.keys", "the messages of one key would lose their order",
          "transactional.id", "the sink does not use transactions",
          "bootstrap.servers", "use the setting brokers",
          "key.serializer", "use the setting key",
          "value.serializer", "use the setting format",
          "interceptor.classes", "an interceptor can change messages and hide failures");

  private PropertyRules() {}

  static void checkForConsumer(String name, Secret secret) {
    check(name, secret, CONSUMER_FIXED, CONSUMER_REFUSALS, ConsumerConfig.configDef());
  }

  static void checkForProducer(String name, Secret secret) {
    check(name, secret, PRODUCER_FIXED, PRODUCER_REFUSALS, ProducerConfig.configDef());
  }

  /** Rejects a forbidden or malformed property without quoting its value, which may be secret. */
  private static void check(
      String name,
      Secret secret,
      Map<String, String> fixed,
      Map<String, String> refusals,
      ConfigDef known) {
    String setting = "properties." + name;
    String value = secret.reveal();
    require(
        !refusals.containsKey(name) || value.equals(fixed.get(name)),
        setting,
        "cannot be set: " + refusals.get(name));
    ConfigDef.ConfigKey key = known.configKeys().get(name);
    if (key != null) {
      require(
          accepts(key, value),
          setting,
          "the client expects: " + key.type + (key.validator == null ? "" : " " + key.validator));
    }
  }

  private static boolean accepts(ConfigDef.ConfigKey key, String value) {
    try {
      Object parsed = ConfigDef.parseType(key.name, value, key.type);
      if (key.validator != null) {
        key.validator.ensureValid(key.name, parsed);
      }
      return true;
    } catch (ConfigException e) {
      return false;
    }
  }
}
