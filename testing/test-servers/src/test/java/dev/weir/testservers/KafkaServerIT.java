package dev.weir.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

final class KafkaServerIT {
  @AutoClose private static final KafkaServer KAFKA = KafkaServer.builder().tls().sasl().start();

  @Test
  void aTransactionSurvivesACrashAndIsReadUnderBothGroupProtocols() {
    KAFKA.createTopic("kept", 2);
    Map<String, Object> settings =
        Map.of("bootstrap.servers", KAFKA.brokers(), "transactional.id", "writer");
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      var _ = producer.send(new ProducerRecord<>("kept", "hello"));
      producer.commitTransaction();
    }

    // A commit returns before its markers are written, and a crash in between can leave it open.
    assertThat(readAsGroup("before", "classic")).containsExactly("hello");

    KAFKA.restart();

    assertThat(readAsGroup("old", "classic")).containsExactly("hello");
    assertThat(readAsGroup("new", "consumer")).containsExactly("hello");
  }

  @Test
  void securedListenersServeClientsWithTheirProperties() throws Exception {
    KAFKA.createTopic("secured", 1);

    assertThat(topics(KAFKA.tlsBrokers(), KAFKA.tlsProperties())).contains("secured");
    assertThat(topics(KAFKA.saslBrokers(), KAFKA.saslProperties())).contains("secured");
    assertThatThrownBy(() -> topics(KAFKA.saslBrokers(), KAFKA.saslProperties("wrong")))
        .hasCauseInstanceOf(SaslAuthenticationException.class);
  }

  private static Iterable<String> readAsGroup(String group, String protocol) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            KAFKA.brokers(),
            "group.id",
            group,
            "group.protocol",
            protocol,
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest");
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of("kept"));
      List<String> values = new ArrayList<>();
      while (values.isEmpty()) {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
          values.add(record.value());
        }
      }
      return values;
    }
  }

  private static Set<String> topics(String brokers, Map<String, String> security) throws Exception {
    Map<String, Object> settings = new HashMap<>(security);
    settings.put("bootstrap.servers", brokers);
    try (Admin admin = Admin.create(settings)) {
      return admin.listTopics().names().get();
    }
  }
}
