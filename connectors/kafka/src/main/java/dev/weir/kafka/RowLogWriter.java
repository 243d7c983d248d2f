package dev.weir.kafka;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of a {@link TopicLog}.
 *
 * @param fallback makes a smaller message for a row whose first message the broker has rejected
 */
record RowLogWriter(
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
