package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.json.Json;
import org.junit.jupiter.api.Test;

final class OwnTopicTest {
  private final KafkaSourceSettings.Builder source =
      KafkaSourceSettings.builder().brokers("127.0.0.1:1, 127.0.0.1:2").group("group");

  private boolean reads(String brokers, String topic) {
    KafkaSinkSettings sink = KafkaSinkSettings.builder().brokers(brokers).topic(topic).build();
    return new KafkaSource(source.build()).reads(new KafkaSink(sink, Json.linesWriter()));
  }

  @Test
  void aSourceReadsASinkOfItsOwnTopicAndCluster() {
    source.topics("orders");

    assertThat(reads("127.0.0.1:2", "orders")).isTrue();
    assertThat(reads("127.0.0.1:2", "errors")).isFalse();
    assertThat(reads("127.0.0.1:3", "orders")).isFalse();
  }

  @Test
  void aPatternReadsEveryTopicThatItMatches() {
    source.pattern("orders.*");

    assertThat(reads("127.0.0.1:1", "orders-errors")).isTrue();
    assertThat(reads("127.0.0.1:1", "bad-orders")).isFalse();
  }
}
