package dev.weir.benchmarks.matrix;

import com.mongodb.client.MongoClient;
import dev.weir.RunningPipeline;
import dev.weir.api.type.Row;
import dev.weir.benchmarks.harness.DiscardingEndpoint;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.MongoServer;
import dev.weir.testservers.MosquittoServer;
import dev.weir.testservers.Ports;
import dev.weir.testservers.PostgresServer;
import dev.weir.testservers.RocketMqServer;
import dev.weir.testservers.SchemaRegistryServer;
import dev.weir.testservers.SearchServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a timed run needs: its files, its servers, and the pipelines that feed it or receive from
 * it. A server starts when it is first needed, and ends with this JVM.
 */
final class Fixture implements AutoCloseable {
  private @Nullable DiscardingEndpoint endpoint;

  /** Makes the run, and throws unless every record has arrived. */
  TimedJvm.Cost run(Part part, Job bare, TimedJvmProcess jvm) throws Exception {
    Output feeder = part.input().feeder();
    Job job = prepare(Objects.requireNonNullElse(feeder, part.output()), bare);
    DataFiles.provide(job, part.input().extension);
    if (feeder != null && !part.input().listens()) {
      feed(feeder, job);
    }
    Callable<Long> arrived = receiver(part.output(), job);
    jvm.start(job);
    if (feeder != null && part.input().listens()) {
      feed(feeder, job);
    }
    TimedJvm.Cost cost = jvm.await();
    long rows = part.output() == Output.COUNT ? cost.counted() : arrived.call();
    if (rows != part.step().rowsFrom(job.records())) {
      throw new IllegalStateException(rows + " rows have arrived from " + job);
    }
    if (feeder == Output.POSTGRESQL) {
      PostgresServer.shared().dropReplication();
    }
    delete(job.scratch());
    return cost;
  }

  /** Adds the server's address to the job, and creates the topic or table unless the sink does. */
  private Job prepare(Output sink, Job job) throws IOException {
    Files.createDirectories(job.scratch());
    return switch (sink) {
      case COUNT, JSON, CSV, TEXT, AVRO, STDOUT -> job;
      case CLICKHOUSE -> {
        ClickHouseServer.shared()
            .query(
                "CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 100"
                    .formatted(job.shape(), Schemas.clickHouseColumns(job.shape().example())));
        yield job.at(endpoint().url());
      }
      case SQLITE -> job.at("jdbc:sqlite:" + job.output());
      case POSTGRESQL ->
          job.at(
              "%s?user=%s&password=%s"
                  .formatted(
                      PostgresServer.shared().url(), PostgresServer.USER, PostgresServer.PASSWORD));
      case MONGODB -> job.at(MongoServer.shared().urlWithCredentials());
      case ELASTICSEARCH -> job.at(search().url());
      case KAFKA -> {
        KafkaServer.shared().createTopic(job.name(), 1);
        yield job.at(KafkaServer.shared().brokers());
      }
      case CONFLUENT -> {
        SchemaRegistryServer registry = SchemaRegistryServer.shared();
        registry.register(job.name() + "-value", Schemas.avro(job.shape()));
        yield prepare(Output.KAFKA, job).withRegistry(registry.url());
      }
      case ROCKETMQ -> {
        RocketMqServer.shared().createTopic(job.name(), 1);
        yield job.at(RocketMqServer.shared().nameServer());
      }
      case HTTP, WEIR -> job.at("127.0.0.1:" + Ports.free());
      case MQTT -> job.at(MosquittoServer.shared().url());
    };
  }

  private static void feed(Output sink, Job job) throws InterruptedException {
    TimedJvm.watch(
        Input.AVRO.java(job, "feeder", Row.class).to(sink.java(job), Row.class).start(),
        () -> false);
    if (sink == Output.POSTGRESQL) {
      PostgresServer.shared().query("ALTER TABLE " + job.name() + " ADD PRIMARY KEY (id)");
    } else if (sink == Output.ROCKETMQ) {
      RocketMqServer.shared().awaitIndexed();
    }
  }

  /**
   * Starts any receiver that the sink needs, and returns a function that counts the delivered rows.
   */
  private Callable<Long> receiver(Output sink, Job job) throws InterruptedException {
    return switch (sink) {
      case COUNT -> () -> 0L;
      case JSON, TEXT, STDOUT -> () -> DataFiles.countLines(job.output());
      case CSV -> () -> DataFiles.countCsvRows(job.output());
      case AVRO -> () -> DataFiles.countAvroRecords(job.output());
      case CLICKHOUSE -> () -> endpoint().takeRows();
      case SQLITE, POSTGRESQL -> () -> countTable(job);
      case MONGODB -> () -> countCollection(job);
      case ELASTICSEARCH -> () -> search().count(job.name());
      case KAFKA, CONFLUENT -> () -> countTopic(job);
      case ROCKETMQ ->
          () -> {
            RocketMqServer.shared().awaitIndexed();
            return receive(Input.ROCKETMQ, job).call();
          };
      case HTTP, WEIR, MQTT -> receive(Input.valueOf(sink.name()), job);
    };
  }

  private static Callable<Long> receive(Input source, Job job) throws InterruptedException {
    RunningPipeline running =
        TimedJvm.startReady(source.java(job, "receiver", Row.class).to(new CountSink(), Row.class));
    return () -> {
      TimedJvm.watch(running, () -> source.listens() && CountSink.ROWS.get() >= job.records());
      return CountSink.ROWS.get();
    };
  }

  private static long countTable(Job job) throws SQLException {
    try (Connection connection = DriverManager.getConnection(job.address());
        Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM " + job.name())) {
      return count.next() ? count.getLong(1) : 0;
    }
  }

  private static long countCollection(Job job) {
    try (MongoClient client = MongoServer.shared().connect()) {
      return client.getDatabase("matrix").getCollection(job.name()).estimatedDocumentCount();
    }
  }

  private static long countTopic(Job job) throws InterruptedException, ExecutionException {
    TopicPartition partition = new TopicPartition(job.name(), 0);
    try (Admin admin = KafkaServer.shared().admin()) {
      return admin
          .listOffsets(Map.of(partition, OffsetSpec.latest()))
          .partitionResult(partition)
          .get()
          .offset();
    }
  }

  private static SearchServer search() {
    return SearchServer.shared(SearchServer.Product.ELASTICSEARCH);
  }

  private DiscardingEndpoint endpoint() throws IOException {
    if (endpoint == null) {
      endpoint = new DiscardingEndpoint(ClickHouseServer.shared());
    }
    return endpoint;
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList().reversed()) {
        Files.delete(path);
      }
    }
  }

  @Override
  public void close() {
    if (endpoint != null) {
      endpoint.close();
    }
  }
}
