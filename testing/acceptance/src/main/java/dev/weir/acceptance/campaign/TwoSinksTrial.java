package dev.weir.acceptance.campaign;

import static dev.weir.acceptance.campaign.Proxy.Cut.BEFORE_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REQUEST;

import dev.weir.acceptance.ErrorList;
import dev.weir.acceptance.Ledger;
import dev.weir.acceptance.Order;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Kafka to a keyed PostgreSQL table and to files, with error records in the data directory. */
final class TwoSinksTrial implements Trial {
  private static final String GROUP = "to-two-sinks";

  /** The copy, the upsert and the commit each have a reply that can be lost. */
  private static final int REPLIES_PER_WRITE = 4;

  private final Site site;
  private final Path files;
  private final Victim victim;

  TwoSinksTrial(Site site) throws IOException {
    this.site = site;
    site.postgres.query(
        "CREATE TABLE orders (id bigint PRIMARY KEY, amount bigint, note text, %s)"
            .formatted(Order.CONSTRAINT));
    Proxy kafka = site.kafkaProxy();
    Proxy postgres = site.proxy(site.postgres.port());
    Disk data = site.disk("two-sinks-data");
    Disk output = site.disk("two-sinks-output");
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
                Site.topicSource(kafka, GROUP),
                Order.STEPS,
                Site.postgresSettings(postgres),
                files);
    victim =
        site.start("two-sinks", pipeline, data.root())
            .withCuts("Kafka", kafka, 1, IN_REPLY)
            .withCuts("PostgreSQL", postgres, REPLIES_PER_WRITE, IN_REQUEST, BEFORE_REPLY)
            .withFullDisk("data directory", data)
            .withFullDisk("sink", output);
  }

  @Override
  public List<Victim> victims() {
    return List.of(victim);
  }

  @Override
  public List<Server> servers() {
    return List.of(site.kafka, site.postgres);
  }

  @Override
  public List<Ledger> settle() throws IOException, InterruptedException {
    List<Order> sent = site.awaitEndOfTopic(GROUP);
    victim.end();
    return List.of(
        Ledger.of(
            "Kafka to PostgreSQL, by key",
            Order.tableRows(sent),
            site.postgres.query("SELECT id, amount, note FROM orders")),
        Ledger.of(
            "Kafka to files",
            sent.stream().filter(Order::passesSteps).map(Order::row).toList(),
            JsonLines.in(files, row -> JsonLines.values(row, "id", "amount", "note"))),
        Ledger.of(
            "Kafka to both: errors in files",
            Order.errors(sent),
            ErrorList.ofMessages(victim.file, victim.dataDirectory)));
  }
}
