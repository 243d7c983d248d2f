package dev.weir.benchmarks.matrix;

import dev.weir.Pipeline;
import dev.weir.api.Secret;
import dev.weir.api.format.Decoding;
import dev.weir.api.source.Source;
import dev.weir.avro.Avro;
import dev.weir.csv.Csv;
import dev.weir.csv.CsvSettings;
import dev.weir.file.FileSource;
import dev.weir.file.StdinSource;
import dev.weir.grpc.WeirSource;
import dev.weir.grpc.WeirSourceSettings;
import dev.weir.http.HttpSource;
import dev.weir.http.HttpSourceSettings;
import dev.weir.jdbc.postgres.PostgresSource;
import dev.weir.jdbc.postgres.PostgresSourceSettings;
import dev.weir.json.Json;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.mqtt.MqttSource;
import dev.weir.mqtt.MqttSourceSettings;
import dev.weir.rocketmq.RocketMqSource;
import dev.weir.rocketmq.RocketMqSourceSettings;
import dev.weir.text.Text;
import org.jspecify.annotations.Nullable;

/** A source and its format: as YAML, as Java, and the way to give it records. */
enum Input {
  AVRO("avro"),
  JSON("jsonl"),
  GZIP("jsonl.gz"),
  ZSTD("jsonl.zst"),
  CSV("csv"),
  TEXT("jsonl"),
  STDIN("jsonl"),
  KAFKA,
  CONFLUENT,
  POSTGRESQL,
  ROCKETMQ,
  HTTP,
  WEIR,
  MQTT;

  static final String SECRET = "benchmark";

  /** The extension of the file that holds its records, or from which its server is filled. */
  final String extension;

  /** A line of the text format. */
  record Line(String line) {}

  Input() {
    this("avro");
  }

  Input(String extension) {
    this.extension = extension;
  }

  /** Whether it has no end, and gets its records only once it runs. */
  boolean listens() {
    return this == HTTP || this == WEIR || this == MQTT;
  }

  /** The sink that gives it records, unless it reads a file. */
  @Nullable Output feeder() {
    return switch (this) {
      case AVRO, JSON, GZIP, ZSTD, CSV, TEXT, STDIN -> null;
      default -> Output.valueOf(name());
    };
  }

  String yaml(Job job) {
    String source =
        switch (this) {
          case AVRO, JSON, GZIP, ZSTD, CSV, TEXT ->
              "file: { path: '" + job.input(extension) + "' }";
          case STDIN -> "stdin: {}";
          case KAFKA, CONFLUENT ->
              "kafka: { brokers: '${ADDRESS}', topics: '${NAME}', group: '${NAME}', until: end }";
          case POSTGRESQL -> "postgres: { url: '${ADDRESS}', tables: '${NAME}', until: end }";
          case ROCKETMQ ->
              "rocketmq: { name_servers: '${ADDRESS}', topics: '${NAME}', group: '${NAME}', until: end }";
          case HTTP -> "http: { listen: '${ADDRESS}', token: " + SECRET + " }";
          case WEIR -> "weir: { listen: '${ADDRESS}', secret: " + SECRET + " }";
          case MQTT -> "mqtt: { url: '${ADDRESS}', topics: '${NAME}', client_id: '${NAME}' }";
        };
    return "source: { "
        + source
        + " }\n"
        + switch (this) {
          case AVRO -> "format: avro";
          case CONFLUENT -> "format: { avro: { registry: '" + job.registry() + "' } }";
          case CSV -> "format: { csv: { types: { " + Schemas.csvTypesInYaml(job.shape()) + " } } }";
          case TEXT -> "format: text";
          case POSTGRESQL, WEIR -> "";
          default -> "format: json";
        };
  }

  Class<?> type(Shape shape) {
    return this == TEXT ? Line.class : shape.type;
  }

  <T> Pipeline<T> java(Job job, String name, Class<T> type) {
    Source source = source(job);
    Decoding<T> decoding =
        switch (this) {
          case AVRO -> Avro.containers(type);
          case CONFLUENT -> Avro.confluent(job.registry(), type);
          case CSV ->
              Csv.of(type, CsvSettings.builder().types(Schemas.csvTypes(job.shape())).build());
          case TEXT -> Text.lines(type);
          case POSTGRESQL -> ((PostgresSource) source).rows(type);
          case WEIR -> WeirSource.records(type);
          default -> Json.lines(type);
        };
    return Pipeline.named(name).from(source, decoding).dataDirectory(job.scratch());
  }

  private Source source(Job job) {
    String address = job.address();
    String name = job.name();
    return switch (this) {
      case AVRO, JSON, GZIP, ZSTD, CSV, TEXT -> FileSource.of(job.input(extension));
      case STDIN -> new StdinSource();
      case KAFKA, CONFLUENT ->
          new KafkaSource(
              KafkaSourceSettings.builder()
                  .brokers(address)
                  .topics(name)
                  .group(name)
                  .untilEnd()
                  .build());
      case POSTGRESQL ->
          new PostgresSource(
              PostgresSourceSettings.builder().url(address).tables(name).untilEnd().build());
      case ROCKETMQ ->
          new RocketMqSource(
              RocketMqSourceSettings.builder()
                  .nameServers(address)
                  .topics(name)
                  .group(name)
                  .untilEnd()
                  .build());
      case HTTP ->
          new HttpSource(
              HttpSourceSettings.builder().listen(address).token(Secret.of(SECRET)).build());
      case WEIR ->
          new WeirSource(
              WeirSourceSettings.builder().listen(address).secret(Secret.of(SECRET)).build());
      case MQTT ->
          new MqttSource(
              MqttSourceSettings.builder().url(address).topics(name).clientId(name).build());
    };
  }
}
