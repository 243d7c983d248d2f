package dev.weir.acceptance;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.avro.Avro;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.SchemaRegistryServer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** One test's topic, consumer group, table and pipeline, which all have the same name. */
final class Scenario implements AutoCloseable {
  final String name = "acceptance_" + UUID.randomUUID().toString().substring(0, 8);
  final KafkaServer kafka = Servers.kafka();
  final SchemaRegistryServer registry = SchemaRegistryServer.shared();
  final ClickHouseServer clickHouse;
  final Path directory;
  final ConsumerGroup group;

  private final Admin admin = kafka.admin();

  Scenario(Path directory) {
    this(directory, ClickHouseServer.shared());
  }

  Scenario(Path directory, ClickHouseServer clickHouse) {
    this.directory = directory;
    this.clickHouse = clickHouse;
    this.group = new ConsumerGroup(admin, name);
  }

  /** Runs a statement in which {@code $table} stands for the table's name. */
  String query(String sql) {
    return clickHouse.query(sql.replace("$table", name));
  }

  void createTable(String columns) {
    query(
        "CREATE TABLE $table ("
            + columns
            + ") ENGINE = MergeTree ORDER BY tuple() SETTINGS non_replicated_deduplication_window = 100");
  }

  KafkaSourceSettings.Builder source() {
    return KafkaSourceSettings.builder().brokers(kafka.brokers()).topics(name).group(name);
  }

  ClickHouseSink sink() {
    return ClickHouseSink.of(clickHouse.url(), name);
  }

  /** A pipeline with no stages, from the topic to the table. */
  <T> Pipeline<T> copy(KafkaSourceSettings.Builder source, String registryUrl, Class<T> type) {
    return Pipeline.named(name)
        .from(new KafkaSource(source.build()), Avro.confluent(registryUrl, type))
        .to(sink(), type)
        .dataDirectory(directory);
  }

  /** Copies what the topic holds now to the table. */
  <T> ExitReport copyToEnd(Class<T> type) throws Exception {
    return runToEnd(copy(source().untilEnd(), registry.url(), type));
  }

  ExitReport runToEnd(Pipeline<?> pipeline) throws Exception {
    try (RunningPipeline running = pipeline.dataDirectory(directory).start()) {
      return running.report().get(Waits.LIMIT.toSeconds(), SECONDS);
    }
  }

  /** What the default error files of {@link #copy} hold. */
  List<ErrorRecord> errorRecords() {
    try (Stream<ErrorRecord> records = ErrorFiles.of(directory, name).read()) {
      return records.toList();
    }
  }

  @Override
  public void close() {
    try (admin) {
      admin.deleteTopics(List.of(name));
      query("DROP TABLE IF EXISTS $table");
    }
  }
}
