package dev.weir.acceptance;

import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;

/**
 * The servers that tests may kill or freeze. They start on first use and last as long as the JVM,
 * so a test must restart or thaw them in a {@code finally}.
 */
final class Servers {
  private static KafkaServer kafka;
  private static ClickHouseServer clickHouse;

  private Servers() {}

  static synchronized KafkaServer kafka() {
    if (kafka == null) {
      kafka = KafkaServer.start();
    }
    return kafka;
  }

  static synchronized ClickHouseServer expendableClickHouse() {
    if (clickHouse == null) {
      clickHouse = ClickHouseServer.start();
    }
    return clickHouse;
  }
}
