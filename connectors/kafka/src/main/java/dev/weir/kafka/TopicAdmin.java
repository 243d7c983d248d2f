package dev.weir.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.NetworkFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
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
    var topics =
        administer(
            settings, admin -> admin.describeTopics(List.of(settings.topic())).allTopicNames());
    return requireNonNull(topics.get(settings.topic())).partitions().size();
  }

  static String clusterId(KafkaSinkSettings settings) {
    return administer(settings, admin -> admin.describeCluster().clusterId());
  }

  static Compaction compactionOf(KafkaSinkSettings settings) {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, settings.topic());
    try {
      var configs = administer(settings, admin -> admin.describeConfigs(List.of(topic)).all());
      ConfigEntry policy = requireNonNull(configs.get(topic)).get("cleanup.policy");
      return policy != null && policy.value().contains("compact") ? Compaction.ON : Compaction.OFF;
    } catch (WeirException e) {
      if (e.failureClass() == FailureClass.RETRYABLE) {
        throw e;
      }
      return Compaction.UNKNOWN;
    }
  }

  /** Creates the topic with one partition, unless it exists or another machine has just made it. */
  static void createCompactedIfMissing(KafkaSinkSettings settings) {
    try {
      requireTopic(settings);
      return;
    } catch (WeirException e) {
      if (!e.descriptor().equals(Errors.NOT_FOUND)) {
        throw e;
      }
    }
    NewTopic topic =
        new NewTopic(settings.topic(), Optional.of(1), Optional.empty())
            .configs(Map.of("cleanup.policy", "compact"));
    try {
      administer(settings, admin -> admin.createTopics(List.of(topic)).all());
    } catch (WeirException e) {
      if (NetworkFailure.causes(e).noneMatch(TopicExistsException.class::isInstance)) {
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
