package dev.weir.benchmarks.harness;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.weir.benchmarks.harness.ContenderProcess.Times;
import dev.weir.benchmarks.harness.Results.Sample;
import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.ExpectedTable.Comparison;
import dev.weir.examples.flagship.Messages;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.SchemaRegistryServer;
import java.io.IOException;
import java.nio.file.Path;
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
  private final @Nullable Path baseline;

  /** A topic, and the id of its schema. */
  record Topic(Workload workload, String name, int schemaId) {}

  /** A loaded topic, and the number of rows that it must give. */
  record Backlog(Topic topic, long messages, long rows) {
    Workload workload() {
      return topic.workload();
    }
  }

  /** Takes the checkout that {@link Contender#BASELINE} runs. */
  BenchmarkServers(@Nullable Path baseline) throws IOException {
    this.baseline = baseline;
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

  void createTable(Workload workload) {
    workload.table().create(clickHouse, workload.tableName());
  }

  Backlog load(Topic topic, long count) {
    Workload workload = topic.workload();
    Map<String, Object> settings = workload.producerSettings(kafka.brokers());
    workload.messages().produce(settings, topic.name(), topic.schemaId(), 0, count);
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
    int period = workload.period;
    return messages / period * table.rows(clickHouse, period)
        + table.rows(clickHouse, messages % period);
  }

  /** Runs a contender into the real ClickHouse, and throws unless its rows are exactly right. */
  void check(Variant variant, Backlog backlog) throws IOException, InterruptedException {
    Workload workload = backlog.workload();
    createTable(workload);
    Job job = job(variant, backlog.topic(), clickHouse.url(), null);
    if (variant.runsInServer()) {
      engine.store(job, backlog.messages());
    } else {
      try (ContenderProcess run = new ContenderProcess(variant.contender(), job)) {
        run.awaitEnd();
      }
    }
    Comparison rows =
        workload.table().compare(clickHouse, workload.tableName(), backlog.messages());
    if (!rows.exact()) {
      throw new IllegalStateException(variant + " wrote wrong rows for " + workload + ": " + rows);
    }
  }

  /** Runs a contender with its rows discarded, and throws unless it gave the right number. */
  Sample time(Variant variant, Backlog backlog) throws IOException, InterruptedException {
    Job job = job(variant, backlog.topic(), endpoint.url(), null);
    Sample sample =
        variant.runsInServer()
            ? engine.discard(job, backlog.messages())
            : timeProcess(variant.contender(), job, backlog.rows());
    if (sample.rows() != backlog.rows()) {
      throw new IllegalStateException(variant + " sent " + sample.rows() + " rows of " + backlog);
    }
    return sample;
  }

  /** Starts a contender that sends a topic's rows to the endpoint as they come. */
  ContenderProcess follow(Contender contender, Topic topic, Duration linger) throws IOException {
    return new ContenderProcess(
        contender, job(new Variant(contender, 1), topic, endpoint.url(), linger));
  }

  /** The command that {@link #time} runs. */
  String commandLine(Variant variant, Backlog backlog) {
    return variant.contender().commandLine(job(variant, backlog.topic(), endpoint.url(), null));
  }

  @Override
  public void close() {
    endpoint.close();
    clickHouse.close();
    registry.close();
    kafka.close();
  }

  private Job job(Variant variant, Topic topic, String target, @Nullable Duration linger) {
    Path checkout =
        variant.contender() == Contender.BASELINE ? requireNonNull(baseline) : Path.of("");
    return new Job(
        topic.workload(),
        kafka.brokers(),
        topic.name(),
        registry.url(),
        target,
        checkout,
        variant.workers(),
        linger);
  }

  private Sample timeProcess(Contender contender, Job job, long rows)
      throws IOException, InterruptedException {
    try (ContenderProcess run = new ContenderProcess(contender, job)) {
      SteadyCost steady = new SteadyCost(rows, run::cpuTimeSoFar);
      endpoint.onProgress(steady::counted);
      Times times = run.awaitEnd();
      return new Sample(endpoint.takeRows(), times.cpu(), times.clock(), steady.nanosPerRow());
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
