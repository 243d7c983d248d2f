package dev.weir.acceptance.campaign;

import static dev.weir.acceptance.campaign.Proxy.Cut.BEFORE_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REQUEST;

import dev.weir.acceptance.ErrorList;
import dev.weir.acceptance.Ledger;
import dev.weir.acceptance.Order;
import dev.weir.acceptance.OrderTable;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/**
 * Kafka to ClickHouse, with error records in Kafka. Two processes share the group, so that one can
 * wake from a freeze to find its partitions gone.
 */
final class ClickHouseTrial implements Trial {
  private static final String GROUP = "to-clickhouse";

  private final Site site;
  private final OrderTable table;
  private final List<Victim> victims;

  ClickHouseTrial(Site site) throws IOException {
    this.site = site;
    table = OrderTable.create(site.clickHouse, "orders");
    site.kafka.createTopic("order-errors", 2);
    victims = List.of(start("clickhouse-1"), start("clickhouse-2"));
  }

  @Override
  public List<Victim> victims() {
    return victims;
  }

  @Override
  public List<Server> servers() {
    return List.of(site.kafka, site.clickHouse);
  }

  @Override
  public List<Ledger> settle() throws IOException, InterruptedException {
    List<Order> sent = site.awaitEndOfTopic(GROUP);
    victims.forEach(Victim::end);
    List<String> errors = ErrorList.ofMessages(victims.getFirst().file, site.folder("elsewhere"));
    return List.of(
        table.compareWith(sent),
        Ledger.of("Kafka to ClickHouse: errors in Kafka", Order.errors(sent), errors));
  }

  private Victim start(String name) throws IOException {
    Proxy kafka = site.kafkaProxy();
    Proxy clickHouse = site.proxy(URI.create(site.clickHouse.url()).getPort());
    String pipeline =
        """
        pipeline: { name: orders }
        %s%s
        sink:
          clickhouse: { url: "http://%s", table: orders, request_timeout: 5s }
        errors:
          to: { kafka: { brokers: "%s", topic: order-errors, broker_timeout: 5s } }
        """
            .formatted(
                Site.topicSource(kafka, GROUP), Order.STEPS, clickHouse.address(), kafka.address());
    return site.start(name, pipeline, site.folder(name))
        .withCuts("Kafka", kafka, 1, IN_REQUEST, BEFORE_REPLY, IN_REPLY)
        .withCuts("ClickHouse", clickHouse, 1, IN_REQUEST, BEFORE_REPLY);
  }
}
