package dev.weir.kafka;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Which of the clients' properties a user may set, and the values of those that are fixed. */
final class PropertyRules {
  /** The client's own defaults for the fixed properties lose data or make topics. */
  static final PropertyRules CONSUMER =
      new PropertyRules(ConsumerConfig::configDef)
          .fix(
              "enable.auto.commit",
              "false",
              "offsets are committed only once their records are delivered")
          .fix("auto.offset.reset", "none", "use the settings start and on_offset_gone")
          .fix("allow.auto.create.topics", "false", "a source never creates topics")
          .fix("check.crcs", "true", "damaged records would pass unnoticed")
          .refuse("bootstrap.servers", "use the setting brokers")
          .refuse("group.id", "use the setting group")
          .refuse("key.deserializer", "keys are read as bytes")
          .refuse("value.deserializer", "values are decoded by the pipeline's format")
          .refuse("interceptor.classes", "an interceptor can drop records and hide offsets");

  /** Without the fixed properties, a message can be lost, or a resent one stored out of order. */
  static final PropertyRules PRODUCER =
      new PropertyRules(ProducerConfig::configDef)
          .fix("acks", "all", "a message is delivered only once all in-sync replicas have it")
          .fix("enable.idempotence", "true", "the client's own resends would make duplicates")
          .fix(
              "max.in.flight.requests.per.connection",
              "1",
              "a later batch could overtake a refused one")
          .fix("partitioner.ignore.keys", "false", "the messages of one key would lose their order")
          .refuse("transactional.id", "the sink does not use transactions")
          .refuse("bootstrap.servers", "use the setting brokers")
          .refuse("key.serializer", "use the setting key")
          .refuse("value.serializer", "use the setting format")
          .refuse("interceptor.classes", "an interceptor can change messages and hide failures");

  final Map<String, String> fixed = new HashMap<>();
  private final Map<String, String> refusals = new HashMap<>();
  private final Supplier<ConfigDef> known;

  private PropertyRules(Supplier<ConfigDef> known) {
    this.known = known;
  }

  private PropertyRules fix(String name, String value, String reason) {
    fixed.put(name, value);
    return refuse(name, reason);
  }

  private PropertyRules refuse(String name, String reason) {
    refusals.put(name, reason);
    return this;
  }

  /** Rejects a forbidden or malformed property without quoting its value, which may be secret. */
  void check(String name, Secret secret) {
    String setting = "properties." + name;
    String value = secret.reveal();
    require(
        !refusals.containsKey(name) || value.equals(fixed.get(name)),
        setting,
        "cannot be set: " + refusals.get(name));
    ConfigDef.ConfigKey key = known.get().configKeys().get(name);
    if (key == null) {
      return;
    }
    try {
      Object parsed = ConfigDef.parseType(name, value, key.type);
      if (key.validator != null) {
        key.validator.ensureValid(name, parsed);
      }
    } catch (ConfigException _) {
      require(
          false,
          setting,
          "the client expects: " + key.type + (key.validator == null ? "" : " " + key.validator));
    }
  }
}
