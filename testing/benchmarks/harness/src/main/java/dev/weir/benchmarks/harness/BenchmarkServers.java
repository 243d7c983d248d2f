package dev.weir.benchmarks.harness;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.weir.benchmarks.harness.Results.Sample;
import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.ExpectedTable.Comparison;
import dev.weir.examples.flagship.Messages;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.SchemaRegistryServer;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The servers that contenders run against, with the methods that check and time a contender. */
final class BenchmarkServers implements AutoCloseable {
  private final KafkaServer kafka;
  private final SchemaRegistryServer registry;
  private final ClickHouseServer clickHouse;
  private final DiscardingEndpoint endpoint;
  private final KafkaEngine engine;

  /** A topic, and the id of its schema. */
  record Topic(Workload workload, String name, int schemaId) {}

  /** A loaded topic, and the number of rows that it must give. */
  record Backlog(Topic topic, long messages, long rows) {
    Workload workload() {
      return topic.workload();
    }
  }

  BenchmarkServers() throws IOException {
    CompletableFuture<KafkaServer> startingKafka = supplyAsync(BenchmarkServers::startKafka);
    registry = SchemaRegistryServer.start();
    clickHouse = ClickHouseServer.start();
    kafka = startingKafka.join();
    endpoint = new DiscardingEndpoint(clickHouse);
    engine = new KafkaEngine(clickHouse, kafka);
  }

  DiscardingEndpoint endpoint() {
    return endpoint;
  }

  Topic createTopic(Workload workload, String name) {
    return new Topic(workload, name, workload.messages().createTopic(kafka, registry, name));
  }

  /** Workloads of one shape share a table's name, since the pipeline file has it. */
  void createTable(Workload workload) {
    workload.table().create(clickHouse, workload.tableName());
  }

  Backlog load(Topic topic, long count) {
    Workload workload = topic.workload();
    workload.messages().produce(kafka.brokers(), topic.name(), topic.schemaId(), 0, count);
    return new Backlog(topic, count, rows(workload, count));
  }

  /** Sends messages {@code [from, to)} with the producer's default linger. */
  void trickle(Topic topic, Messages messages, long from, long to) {
    Map<String, Object> defaults = Map.of("bootstrap.servers", kafka.brokers());
    messages.produce(defaults, topic.name(), topic.schemaId(), from, to);
  }

  /**
   * The number of rows that the first messages give. The data repeats, so the server evaluates only
   * one period.
   */
  long rows(Workload workload, long messages) {
    ExpectedTable table = workload.table();
    int period = workload.period();
    return messages / period * table.rows(clickHouse, period)
        + table.rows(clickHouse, messages % period);
  }

  /** Runs a contender into the real ClickHouse, and throws unless its rows are exactly right. */
  void check(Variant variant, Backlog backlog) throws IOException, InterruptedException {
    Workload workload = backlog.workload();
    createTable(workload);
    Job job = job(backlog.topic(), clickHouse.url(), variant.workers(), null);
    if (variant.runsInServer()) {
      engine.store(job, backlog.messages());
    } else {
      runToEnd(variant.contender(), job);
    }
    Comparison rows =
        workload.table().compare(clickHouse, workload.tableName(), backlog.messages());
    if (!rows.exact()) {
      throw new IllegalStateException(variant + " wrote wrong rows for " + workload + ": " + rows);
    }
  }

  /** Runs a contender with its rows discarded, and throws unless it gave the right number. */
  Sample time(Variant variant, Backlog backlog) throws IOException, InterruptedException {
    Job job = job(backlog.topic(), endpoint.url(), variant.workers(), null);
    Sample sample;
    if (variant.runsInServer()) {
      sample = engine.discard(job, backlog.messages());
    } else {
      long start = System.nanoTime();
      Duration cpu = runToEnd(variant.contender(), job);
      sample = new Sample(endpoint.takeRows(), cpu, Duration.ofNanos(System.nanoTime() - start));
    }
    if (sample.rows() != backlog.rows()) {
      throw new IllegalStateException(variant + " sent " + sample.rows() + " rows of " + backlog);
    }
    return sample;
  }

  /** Starts a contender that sends a topic's rows to the endpoint as they come. */
  ContenderProcess follow(Contender contender, Topic topic, Duration linger) throws IOException {
    return new ContenderProcess(contender, job(topic, endpoint.url(), 1, linger));
  }

  /** The command that {@link #time} runs. */
  String commandLine(Variant variant, Backlog backlog) {
    return variant
        .contender()
        .commandLine(job(backlog.topic(), endpoint.url(), variant.workers(), null));
  }

  @Override
  public void close() {
    endpoint.close();
    clickHouse.close();
    registry.close();
    kafka.close();
  }

  private Job job(Topic topic, String target, int workers, @Nullable Duration linger) {
    return new Job(
        topic.workload(), kafka.brokers(), topic.name(), registry.url(), target, workers, linger);
  }

  private static Duration runToEnd(Contender contender, Job job)
      throws IOException, InterruptedException {
    try (ContenderProcess run = new ContenderProcess(contender, job)) {
      return run.cpuTime();
    }
  }

  private static KafkaServer startKafka() {
    return KafkaServer.builder()
        .jvmOptions("-Xmx1g", "-XX:+UseParallelGC")
        // The default of 100 KiB makes every contender wake up a hundred times for one fetch.
        .property("socket.send.buffer.bytes", "-1")
        .start();
  }
}
