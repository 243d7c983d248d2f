package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.RunningPipeline;
import dev.weir.testservers.RocketMqServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Also runs the example that the page names. */
final class RocketMqPageIT extends PageContract {
  private final RocketMqServer server = RocketMqServer.shared();

  @Override
  void run(DocumentedPipeline pipeline) throws IOException {
    Stream.of("orders", "paid-orders", "rejected-orders")
        .forEach(topic -> server.createTopic(topic, 2));
    replace("mq-1:9876,mq-2:9876", server.nameServer());
    replace("mq-1:9876", server.nameServer());
    copyExample();
    workspace.write(
        "orders.csv", "id,customer,status,amount\n1,a,paid,5\n2,b,paid,0\n3,c,open,7\n");
    runExample("publish.yaml", "orders");

    try (RunningPipeline running = workspace.load(file).pipeline().start()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> running.counts().read() == 2);
      running.stop();
      assertThat(running.await().failure()).isNull();
    }

    assertThat(messagesOf("paid-orders")).singleElement().asString().contains("\"id\":1,");
    assertThat(messagesOf("rejected-orders"))
        .singleElement()
        .asString()
        .contains("record.check.failed");
  }

  @Test
  void exampleReadsBackThePaidOrdersOnce(@TempDir Path directory) throws IOException {
    server.createTopic("shop-orders", 4);
    workspace = new Workspace(directory);
    copyExample();

    runExample("publish.yaml", "shop-orders");
    runExample("collect.yaml", "shop-orders");
    runExample("collect.yaml", "shop-orders");

    assertThat(Files.readAllLines(directory.resolve("paid.jsonl")))
        .hasSize(2)
        .allMatch(line -> line.contains("\"status\":\"paid\""));
  }

  private void copyExample() throws IOException {
    workspace.copy(Workspace.CHECKOUT.resolve("examples/rocketmq"));
    workspace.environment.put("NAME_SERVERS", server.nameServer());
  }

  private void runExample(String name, String topic) throws IOException {
    String yaml = Files.readString(workspace.directory.resolve(name));
    workspace.weir("run", workspace.write(name, yaml.replace("shop-orders", topic))).exits(0);
    server.awaitIndexed();
  }

  private List<String> messagesOf(String topic) throws IOException {
    server.awaitIndexed();
    String yaml =
        """
        pipeline: { name: TOPIC-check }
        source:
          rocketmq: { name_servers: "${NAME_SERVERS}", topics: [TOPIC], group: TOPIC-check, until: end }
        format: { json: {} }
        sink: { file: { path: TOPIC.jsonl } }
        """;
    workspace.weir("run", workspace.write("check.yaml", yaml.replace("TOPIC", topic))).exits(0);
    return Files.readAllLines(workspace.directory.resolve(topic + ".jsonl"));
  }
}
