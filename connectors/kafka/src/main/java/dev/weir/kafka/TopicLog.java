package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.toolkit.store.RowLog;
import dev.weir.toolkit.text.ValueJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A row log that is stored in a topic. Its segments are the partitions.
 *
 * @param mustExist whether a missing topic is a failure, rather than an empty log
 * @param jsonOf gives the JSON of a message that is passed to a visitor
 */
record TopicLog(
    TopicSink sink,
    boolean mustExist,
    Function<ConsumerRecord<byte[], byte[]>, byte[]> jsonOf,
    Function<ConsumerRecord<byte[], byte[]>, Row> rowOf)
    implements RowLog {
  @Override
  public Reader openReader() {
    return new TopicLogReader(this);
  }

  /** Writes error records as their original messages, with the details in headers. */
  record ErrorSink(KafkaSinkSettings settings, ErrorMessages messages)
      implements RowSink, TopicSink {
    @Override
    public Writer open(SinkContext context) {
      int partitions = TopicAdmin.requireTopic(settings);
      return new RowLogWriter(
          new TopicProducer(settings),
          row -> messages.full(row, partitions),
          row -> messages.compact(row, partitions));
    }
  }

  /** Writes which error records are resolved to a compacted topic, which it creates if needed. */
  record ResolutionSink(KafkaSinkSettings settings) implements RowSink, TopicSink {
    static ResolutionSink beside(KafkaSinkSettings errors) {
      return new ResolutionSink(
          KafkaSinkSettings.builder()
              .brokers(errors.brokers())
              .topic(errors.topic() + ".resolved")
              .brokerTimeout(errors.brokerTimeout())
              .tls(errors.tls())
              .properties(errors.properties())
              .build());
    }

    @Override
    public Writer open(SinkContext context) {
      TopicAdmin.createCompactedIfMissing(settings);
      return new RowLogWriter(new TopicProducer(settings), this::messageOf, null);
    }

    private ProducerRecord<byte[], byte[]> messageOf(Row row) {
      byte[] key = String.valueOf(row.get("key")).getBytes(UTF_8);
      return new ProducerRecord<>(settings.topic(), key, ValueJson.bytes(row));
    }
  }

  /**
   * Writes each row as a message.
   *
   * @param fallback makes a smaller message for a row whose first message the broker has rejected
   */
  private record RowLogWriter(
      TopicProducer producer,
      Function<Row, ProducerRecord<byte[], byte[]>> message,
      @Nullable Function<Row, ProducerRecord<byte[], byte[]>> fallback)
      implements RowSink.Writer {
    @Override
    public WriteResult write(List<Row> rows, String token) {
      Map<Integer, WeirException> rejected =
          producer.send(rows.size(), row -> message.apply(rows.get(row)));
      if (fallback == null || rejected.isEmpty()) {
        return new WriteResult.RowsRejected(rejected);
      }
      List<Integer> retried = rejected.keySet().stream().sorted().toList();
      Map<Integer, WeirException> rejectedAgain = new HashMap<>();
      producer
          .send(retried.size(), index -> fallback.apply(rows.get(retried.get(index))))
          .forEach((index, cause) -> rejectedAgain.put(retried.get(index), cause));
      return new WriteResult.RowsRejected(rejectedAgain);
    }

    @Override
    public String name() {
      return TopicProducer.NAME;
    }

    @Override
    public void close() {
      producer.close();
    }
  }
}
