package dev.weir.acceptance.campaign;

import static dev.weir.acceptance.campaign.Proxy.Cut.BEFORE_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REPLY;
import static dev.weir.acceptance.campaign.Proxy.Cut.IN_REQUEST;

import dev.weir.acceptance.ErrorList;
import dev.weir.acceptance.Order;
import dev.weir.acceptance.OrderTable;
import dev.weir.acceptance.Reconciliation;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/**
 * Kafka to ClickHouse, with error records in Kafka. Two processes share the group, so that one can
 * wake from a freeze to find its partitions gone.
 */
final class ClickHouseWorkload implements Workload {
  private static final String GROUP = "to-clickhouse";

  private final Environment environment;
  private final OrderTable table;
  private final List<WeirProcess> processes;

  ClickHouseWorkload(Environment environment) throws IOException {
    this.environment = environment;
    table = OrderTable.create(environment.clickHouse, "orders");
    environment.kafka.createTopic("order-errors", 2);
    processes = List.of(start("clickhouse-1"), start("clickhouse-2"));
  }

  @Override
  public List<WeirProcess> processes() {
    return processes;
  }

  @Override
  public List<Server> servers() {
    return List.of(environment.kafka, environment.clickHouse);
  }

  @Override
  public List<Reconciliation> finishAndCompare() throws IOException, InterruptedException {
    List<Order> sent = environment.awaitEndOfTopic(GROUP);
    processes.forEach(WeirProcess::end);
    List<String> errors =
        ErrorList.ofMessages(processes.getFirst().file, environment.folder("elsewhere"));
    return List.of(
        table.compareWith(sent),
        Reconciliation.of("Kafka to ClickHouse: errors in Kafka", Order.errors(sent), errors));
  }

  private WeirProcess start(String name) throws IOException {
    Proxy kafka = environment.kafkaProxy();
    Proxy clickHouse = environment.proxy(URI.create(environment.clickHouse.url()).getPort());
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
                Environment.topicSource(kafka, GROUP),
                Order.STEPS,
                clickHouse.address(),
                kafka.address());
    return environment
        .start(name, pipeline, environment.folder(name))
        .withCuts("Kafka", kafka, 1, IN_REQUEST, BEFORE_REPLY, IN_REPLY)
        .withCuts("ClickHouse", clickHouse, 1, IN_REQUEST, BEFORE_REPLY);
  }
}
