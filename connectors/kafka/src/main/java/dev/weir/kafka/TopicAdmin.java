package dev.weir.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;

/** Requests about a sink's topic, each through an admin client of its own. They block. */
final class TopicAdmin {
  private TopicAdmin() {}

  /** Whether a topic keeps only the last message of each key. */
  enum Compaction {
    ON,
    OFF,
    /** The user may write to the topic, but not read its configuration. */
    UNKNOWN
  }

  /**
   * Throws if the topic is missing. A producer cannot distinguish that from an outage, and may
   * cause the broker to create the topic.
   *
   * @return the number of its partitions
   */
  static int requireTopic(KafkaSinkSettings settings) {
    String topic = settings.topic();
    return administer(
            settings,
            admin ->
                requireNonNull(admin.describeTopics(List.of(topic)).topicNameValues().get(topic)))
        .partitions()
        .size();
  }

  static String clusterId(KafkaSinkSettings settings) {
    return administer(settings, admin -> admin.describeCluster().clusterId());
  }

  static Compaction compactionOf(KafkaSinkSettings settings) {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, settings.topic());
    try {
      Config config =
          administer(
              settings,
              admin -> requireNonNull(admin.describeConfigs(List.of(topic)).values().get(topic)));
      ConfigEntry policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
      return policy != null && policy.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)
          ? Compaction.ON
          : Compaction.OFF;
    } catch (WeirException e) {
      if (e.failureClass() == FailureClass.RETRYABLE) {
        throw e;
      }
      return Compaction.UNKNOWN;
    }
  }

  /** Creates the topic with one partition, unless another machine has just done so. */
  static void createCompacted(KafkaSinkSettings settings) {
    NewTopic topic =
        new NewTopic(settings.topic(), Optional.of(1), Optional.empty())
            .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
    try {
      administer(settings, admin -> admin.createTopics(List.of(topic)).all());
    } catch (WeirException e) {
      if (!(e.getCause() instanceof ExecutionException failed
          && failed.getCause() instanceof TopicExistsException)) {
        throw e.with(ErrorField.REMEDY, "Create the topic, with cleanup.policy=compact.");
      }
    }
  }

  private static <T> T administer(KafkaSinkSettings settings, Function<Admin, Future<T>> request) {
    Admin admin = ClientProperties.newAdmin(settings);
    try {
      return request.apply(admin).get();
    } catch (ExecutionException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw KafkaErrors.ofTopic(e, settings);
    } finally {
      admin.close(Duration.ZERO);
    }
  }
}
