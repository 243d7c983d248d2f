package dev.weir.benchmarks.harness;

import dev.weir.examples.flagship.ExpectedTable.Comparison;
import dev.weir.examples.flagship.Messages;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.SchemaRegistryServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The servers that contenders run against, and the two ways to run one. */
final class Arena implements AutoCloseable {
  private final KafkaServer kafka =
      KafkaServer.builder()
          .jvmOptions("-Xmx1g", "-XX:+UseParallelGC")
          // The default of 100 KiB makes every contender wake up a hundred times for one fetch.
          .property("socket.send.buffer.bytes", "-1")
          .start();
  private final SchemaRegistryServer registry = SchemaRegistryServer.start();
  private final ClickHouseServer clickHouse = ClickHouseServer.start();
  private final DiscardingEndpoint endpoint = new DiscardingEndpoint(clickHouse);

  /** A loaded topic, and the number of rows that it must give. */
  record Backlog(Workload workload, String topic, long messages, long rows) {}

  Arena() throws IOException {}

  Backlog load(Workload workload, String topic, long count) {
    Messages messages = workload.messages();
    int schemaId = messages.createTopic(kafka, registry, topic);
    messages.produce(kafka.brokers(), topic, schemaId, 0, count);
    createTable(workload);
    return new Backlog(workload, topic, count, workload.table().rows(clickHouse, count));
  }

  /** Runs a contender into the real ClickHouse, and throws unless its rows are exactly right. */
  void check(Contender contender, Backlog backlog) throws IOException, InterruptedException {
    Workload workload = backlog.workload();
    createTable(workload);
    contender.run(arguments(backlog, clickHouse.url()));
    Comparison rows =
        workload.table().compare(clickHouse, workload.tableName(), backlog.messages());
    if (!rows.exact()) {
      throw new IllegalStateException(
          contender + " wrote wrong rows for " + workload + ": " + rows);
    }
  }

  /** Runs a contender into the discarding endpoint, and throws unless every row arrives once. */
  Duration time(Contender contender, Backlog backlog) throws IOException, InterruptedException {
    Duration cpu = contender.run(arguments(backlog, endpoint.url()));
    long rows = endpoint.takeRows();
    if (rows != backlog.rows()) {
      throw new IllegalStateException(contender + " sent " + rows + " rows of " + backlog);
    }
    return cpu;
  }

  /** The command that {@link #time} runs. */
  String commandLine(Contender contender, Backlog backlog) {
    return contender.commandLine(arguments(backlog, endpoint.url()));
  }

  @Override
  public void close() {
    endpoint.close();
    clickHouse.close();
    registry.close();
    kafka.close();
  }

  private List<String> arguments(Backlog backlog, String target) {
    Workload workload = backlog.workload();
    return List.of(
        workload.shape,
        kafka.brokers(),
        backlog.topic(),
        registry.url(),
        target,
        workload.tableName());
  }

  /** Workloads of one shape share a table's name, since the pipeline file has it. */
  private void createTable(Workload workload) {

    workload.table().create(clickHouse, workload.tableName());
  }
}
