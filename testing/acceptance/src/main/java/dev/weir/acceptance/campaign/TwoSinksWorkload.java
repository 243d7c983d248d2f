package dev.weir.acceptance.campaign;

import static dev.weir.acceptance.campaign.Proxy.Cut.BEFORE_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REQUEST;

import dev.weir.acceptance.ErrorList;
import dev.weir.acceptance.Order;
import dev.weir.acceptance.Reconciliation;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Kafka to a keyed PostgreSQL table and to files, with error records in the data directory. */
final class TwoSinksWorkload implements Workload {
  private static final String GROUP = "to-two-sinks";

  /** The copy, the upsert and the commit each have a reply that can be lost. */
  private static final int REPLIES_PER_WRITE = 4;

  private final Environment environment;
  private final Path files;
  private final WeirProcess process;

  TwoSinksWorkload(Environment environment) throws IOException {
    this.environment = environment;
    environment.postgres.query(
        "CREATE TABLE orders (id bigint PRIMARY KEY, amount bigint, note text, %s)"
            .formatted(Order.CONSTRAINT));
    Proxy kafka = environment.kafkaProxy();
    Proxy postgres = environment.proxy(environment.postgres.port());
    Disk data = environment.disk("two-sinks-data");
    Disk output = environment.disk("two-sinks-output");
    files = output.root().resolve("orders");
    String pipeline =
        """
        %s%s
        sinks:
          table:
            jdbc: { %s, table: orders, key: id, batch: { linger: 400ms } }
          files:
            file: { directory: "%s", max_file_size: 64KiB, batch: { linger: 300ms } }
        """
            .formatted(
                Environment.topicSource(kafka, GROUP),
                Order.STEPS,
                Environment.postgresSettings(postgres),
                files);
    process =
        environment
            .start("two-sinks", pipeline, data.root())
            .withCuts("Kafka", kafka, 1, IN_REPLY)
            .withCuts("PostgreSQL", postgres, REPLIES_PER_WRITE, IN_REQUEST, BEFORE_REPLY)
            .withFullDisk("data directory", data)
            .withFullDisk("sink", output);
  }

  @Override
  public List<WeirProcess> processes() {
    return List.of(process);
  }

  @Override
  public List<Server> servers() {
    return List.of(environment.kafka, environment.postgres);
  }

  @Override
  public List<Reconciliation> finishAndCompare() throws IOException, InterruptedException {
    List<Order> sent = environment.awaitEndOfTopic(GROUP);
    process.end();
    return List.of(
        Reconciliation.of(
            "Kafka to PostgreSQL, by key",
            Order.tableRows(sent),
            environment.postgres.query("SELECT id, amount, note FROM orders")),
        Reconciliation.of(
            "Kafka to files",
            sent.stream().filter(Order::passesSteps).map(Order::row).toList(),
            JsonLines.in(files, row -> JsonLines.values(row, "id", "amount", "note"))),
        Reconciliation.of(
            "Kafka to both: errors in files",
            Order.errors(sent),
            ErrorList.ofMessages(process.file, process.dataDirectory)));
  }
}
