package dev.weir.benchmarks.matrix;

import dev.weir.api.Secret;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.avro.Avro;
import dev.weir.avro.AvroSettings;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.csv.Csv;
import dev.weir.elasticsearch.ElasticsearchSettings;
import dev.weir.elasticsearch.ElasticsearchSink;
import dev.weir.file.FileSink;
import dev.weir.file.FileSinkSettings;
import dev.weir.file.StdoutSink;
import dev.weir.grpc.WeirSink;
import dev.weir.grpc.WeirSinkSettings;
import dev.weir.http.HttpSink;
import dev.weir.http.HttpSinkSettings;
import dev.weir.jdbc.JdbcSettings;
import dev.weir.jdbc.JdbcSink;
import dev.weir.json.Json;
import dev.weir.kafka.KafkaSink;
import dev.weir.kafka.KafkaSinkSettings;
import dev.weir.mongodb.MongoSettings;
import dev.weir.mongodb.MongoSink;
import dev.weir.mqtt.MqttSink;
import dev.weir.mqtt.MqttSinkSettings;
import dev.weir.rocketmq.RocketMqSink;
import dev.weir.rocketmq.RocketMqSinkSettings;
import dev.weir.text.Text;
import java.util.List;

/** A sink and its format, as YAML and as Java. {@link Fixture} gives each its server. */
enum Output {
  COUNT("count: {}"),
  JSON("file: { path: output, format: json }"),
  CSV("file: { path: output, format: csv }"),
  TEXT("file: { path: output, format: text }"),
  AVRO("file: { path: output, format: avro }"),
  STDOUT("stdout: {}"),
  CLICKHOUSE("clickhouse: { url: '${ADDRESS}', table: '${SHAPE}' }"),
  SQLITE("jdbc: { url: '${ADDRESS}', table: '${NAME}', create_table: true }"),
  POSTGRESQL(SQLITE.yaml),
  MONGODB("mongodb: { url: '${ADDRESS}', database: matrix, collection: '${NAME}' }"),
  ELASTICSEARCH("elasticsearch: { url: '${ADDRESS}', index: '${NAME}' }"),
  KAFKA("kafka: { brokers: '${ADDRESS}', topic: '${NAME}' }"),
  CONFLUENT(
      "kafka: { brokers: '${ADDRESS}', topic: '${NAME}', format: { avro: { registry: '${REGISTRY}' } } }"),
  ROCKETMQ("rocketmq: { name_servers: '${ADDRESS}', topic: '${NAME}' }"),
  HTTP("http: { url: 'http://${ADDRESS}', token: " + Input.SECRET + " }"),
  WEIR("weir: { targets: '${ADDRESS}', secret: " + Input.SECRET + " }"),
  MQTT("mqtt: { url: '${ADDRESS}', topic: '${NAME}' }");

  final String yaml;

  Output(String yaml) {
    this.yaml = yaml;
  }

  Sink java(Job job) {
    String address = job.address();
    String name = job.name();
    RowFormat json = Json.linesWriter();
    FileSinkSettings file = FileSinkSettings.builder().path(job.output()).build();
    Secret secret = Secret.of(Input.SECRET);
    return switch (this) {
      case COUNT -> new CountSink();
      case JSON -> new FileSink(file, json);
      case CSV -> new FileSink(file, Csv.writer());
      case TEXT -> new FileSink(file, Text.writer());
      case AVRO -> new FileSink(file, Avro.writer(AvroSettings.builder().build()));
      case STDOUT -> new StdoutSink(json);
      case CLICKHOUSE -> ClickHouseSink.of(address, job.shape().toString());
      case SQLITE, POSTGRESQL ->
          new JdbcSink(JdbcSettings.builder().url(address).table(name).createTable(true).build());
      case MONGODB ->
          new MongoSink(
              MongoSettings.builder().url(address).database("matrix").collection(name).build());
      case ELASTICSEARCH ->
          new ElasticsearchSink(
              ElasticsearchSettings.builder().url(address).index(name).build(), json);
      case KAFKA -> kafka(job, json);
      case CONFLUENT ->
          kafka(job, Avro.writer(AvroSettings.builder().registry(job.registry()).build()));
      case ROCKETMQ ->
          new RocketMqSink(
              RocketMqSinkSettings.builder().nameServers(address).topic(name).build(), json);
      case HTTP ->
          new HttpSink(
              HttpSinkSettings.builder().url("http://" + address).token(secret).build(), json);
      case WEIR ->
          new WeirSink(WeirSinkSettings.builder().targets(List.of(address)).secret(secret).build());
      case MQTT -> new MqttSink(MqttSinkSettings.builder().url(address).topic(name).build(), json);
    };
  }

  private static Sink kafka(Job job, RowFormat format) {
    return new KafkaSink(
        KafkaSinkSettings.builder().brokers(job.address()).topic(job.name()).build(), format);
  }
}
