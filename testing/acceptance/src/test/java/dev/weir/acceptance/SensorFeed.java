package dev.weir.acceptance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.examples.flagship.ExpectedTable.Comparison;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/** The flagship's messages in a scenario's topic, and the check of the rows that they must give. */
final class SensorFeed implements AutoCloseable {
  private final Scenario scenario;
  private final int schemaId;
  private final AtomicLong sent = new AtomicLong();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private Future<?> trickle;

  /** Creates the topic and the table. */
  SensorFeed(Scenario scenario) {
    this.scenario = scenario;
    this.schemaId = Sensors.MESSAGES.createTopic(scenario.kafka, scenario.registry, scenario.name);
    Sensors.TABLE.create(scenario.clickHouse, scenario.name);
  }

  void send(long messages) {
    long first = sent.get();
    Sensors.MESSAGES.produce(
        scenario.kafka.brokers(), scenario.name, schemaId, first, first + messages);
    sent.addAndGet(messages);
  }

  long sent() {
    return sent.get();
  }

  /** Keeps sending to every partition, so that a fault meets data however slow the machine is. */
  void start() {
    trickle = timer.scheduleWithFixedDelay(() -> send(Messages.PARTITIONS), 0, 200, MILLISECONDS);
  }

  /** Stops sending, and waits until the group has committed every message. */
  void finish() {
    close();
    if (trickle != null && trickle.state() == Future.State.FAILED) {
      throw new AssertionError("The feed broke off", trickle.exceptionNow());
    }
    scenario.group.awaitCommitted(sent());
  }

  void assertEveryRowOnce() {
    assertThat(compare(scenario.name)).matches(Comparison::exact, "has every row once");
  }

  void assertNoRowMissing(String fault) {
    assertNoRowMissing(fault, scenario.name);
  }

  void assertNoRowMissing(String fault, String tableExpression) {
    Comparison rows = compare(tableExpression);
    assertThat(rows).matches(Comparison::atLeastOnce, "has every row, and no other");
    System.out.printf(
        "%s: %,d rows, %,d duplicates%n", fault, rows.expected(), rows.actual() - rows.expected());
  }

  @Override
  public void close() {
    timer.close();
  }

  private Comparison compare(String table) {
    Comparison rows = Sensors.TABLE.compare(scenario.clickHouse, table, sent());
    assertThat(rows.expected()).isPositive();
    return rows;
  }
}
