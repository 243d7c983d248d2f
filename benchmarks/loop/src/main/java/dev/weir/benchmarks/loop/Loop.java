package dev.weir.benchmarks.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/** Drains a topic, committing offsets after each insert. Decodes with Avro's fast reader. */
public final class Loop<M extends SpecificRecord, R> {
  private final Job job;
  private final Transform<M, R> transform;
  private final WriterSchemas schemas;
  private final IdentityHashMap<Schema, DatumReader<M>> readers = new IdentityHashMap<>();
  private @Nullable BinaryDecoder decoder;
  private @Nullable M message;

  private Loop(Job job, Transform<M, R> transform) {
    this.job = job;
    this.transform = transform;
    schemas = new WriterSchemas(job.registry());
  }

  public static void main(String[] arguments) throws IOException {
    Job job = Job.of(arguments);
    new Loop<>(job, job.transform()).run();
  }

  private void run() throws IOException {
    // This deserializer hands out views of the fetched bytes, with no copy.
    ByteBufferDeserializer views = new ByteBufferDeserializer();
    try (var consumer = new KafkaConsumer<>(job.consumerProperties(), views, views);
        Inserter inserter = new Inserter(job)) {
      Consumer<R> encoder = row -> transform.encode(row, inserter.rows());
      Map<TopicPartition, Long> unreachedEnds = ends(consumer);
      consumer.subscribe(List.of(job.topic()));

      while (!unreachedEnds.isEmpty()) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(Duration.ofSeconds(1));
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
          transform.apply(decode(record.value()), encoder);
        }
        records.nextOffsets().forEach((key, next) -> unreachedEnds.remove(key, next.offset()));
        if (inserter.isFull()) {
          inserter.flush();
          consumer.commitAsync();
        }
      }
      inserter.flush();
      consumer.commitSync();
    }
  }

  private Map<TopicPartition, Long> ends(KafkaConsumer<?, ?> consumer) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(job.topic()).stream()
            .map(info -> new TopicPartition(info.topic(), info.partition()))
            .toList();
    Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
    ends.values().removeIf(end -> end == 0);
    return ends;
  }

  private M decode(ByteBuffer value) throws IOException {
    DatumReader<M> reader = readers.computeIfAbsent(schemas.read(value), this::newReader);
    int start = value.arrayOffset() + value.position();
    decoder = DecoderFactory.get().binaryDecoder(value.array(), start, value.remaining(), decoder);
    message = reader.read(message, decoder);
    return message;
  }

  private DatumReader<M> newReader(Schema writer) {
    SpecificData model = SpecificData.getForClass(transform.messageType());
    return new SpecificDatumReader<>(writer, model.getSchema(transform.messageType()), model);
  }

  /** The same loop, decoding with the code that Avro generated for each record. */
  public static final class WithGeneratedCoders {
    private WithGeneratedCoders() {}

    public static void main(String[] arguments) throws IOException {
      Job.useGeneratedCoders();
      Loop.main(arguments);
    }
  }
}
