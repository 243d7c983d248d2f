package dev.weir.acceptance;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A scenario's topic, with one partition, filled by hand through Apache Avro's own writer. */
final class AvroTopic implements AutoCloseable {
  private final Scenario scenario;
  private final KafkaProducer<byte[], byte[]> producer;

  AvroTopic(Scenario scenario) {
    this.scenario = scenario;
    scenario.kafka.createTopic(scenario.name, 1);
    ByteArraySerializer bytes = new ByteArraySerializer();
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", scenario.kafka.brokers(), "linger.ms", 0), bytes, bytes);
  }

  /**
   * Registers a record with these fields as the subject's next version. The JSON may use single
   * quotes.
   */
  Version register(String... fields) {
    String json =
        "{'type': 'record', 'name': '%s', 'fields': [%s]}"
            .formatted(scenario.name, String.join(", ", fields))
            .replace('\'', '"');
    int id = scenario.registry.register(scenario.name + "-value", json);
    return new Version(id, new Schema.Parser().parse(json));
  }

  static String field(String name, String type) {
    return "{'name': '%s', 'type': %s}"
        .formatted(name, type.matches("\\w+") ? "'" + type + "'" : type);
  }

  void send(byte[] value) throws ExecutionException, InterruptedException {
    send(null, value, List.of());
  }

  void send(byte[] key, byte[] value, List<Header> headers)
      throws ExecutionException, InterruptedException {
    producer.send(new ProducerRecord<>(scenario.name, 0, key, value, headers)).get();
  }

  @Override
  public void close() {
    producer.close();
  }

  /** A registered writer schema. */
  record Version(int id, Schema schema) {
    /** A message in Confluent's framing, with the fields' values in the schema's order. */
    byte[] message(Object... values) throws IOException {
      GenericData.Record record = new GenericData.Record(schema);
      for (int index = 0; index < values.length; index++) {
        record.put(index, values[index]);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      out.writeByte(0);
      out.writeInt(id);
      new GenericDatumWriter<>(schema)
          .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
      return bytes.toByteArray();
    }
  }
}
