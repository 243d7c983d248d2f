package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.RunningPipeline;
import dev.weir.testservers.KafkaServer;
import java.io.IOException;

final class KafkaPageIT extends PageContract {
  @Override
  void run(DocumentedPipeline pipeline) throws IOException {
    Topic.create("orders").send("{\"id\": 1, \"customer\": \"ada\"}");
    Topic copy = Topic.create("orders-by-customer");
    replace("kafka-1:9092,kafka-2:9092", KafkaServer.shared().brokers());
    replace("kafka-1:9092", KafkaServer.shared().brokers());

    try (RunningPipeline _ = workspace.load(file).pipeline().start()) {
      assertThat(copy.awaitRecords(1))
          .map(record -> record.key() + " " + record.value())
          .containsExactly("ada {\"id\":1,\"customer\":\"ada\"}");
    }
  }
}
