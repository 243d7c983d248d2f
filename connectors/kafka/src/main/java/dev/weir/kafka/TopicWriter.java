package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;

/**
 * Writes a block's rows as messages.
 *
 * @param forms each is tried for the rows whose message the one before it has had refused
 */
record TopicWriter<B extends Block>(
    TopicProducer producer, Table<B> table, List<Form<B>> forms, boolean replacesByKey)
    implements SinkConnection<B>, Replica<B> {

  /** Makes a row's message, or throws a record error. */
  interface Form<B> {
    ProducerRecord<byte[], byte[]> of(B block, int row);
  }

  @Override
  public Table<B> describe() {
    return table;
  }

  @Override
  public List<List<Replica<B>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public WriteResult write(B block, String token) {
    Map<Integer, WeirException> refused =
        producer.send(block.rowCount(), row -> forms.getFirst().of(block, row));
    for (int i = 1; i < forms.size() && !refused.isEmpty(); i++) {
      Form<B> form = forms.get(i);
      List<Integer> rows = refused.keySet().stream().sorted().toList();
      refused =
          producer.send(rows.size(), at -> form.of(block, rows.get(at))).entrySet().stream()
              .collect(Collectors.toMap(each -> rows.get(each.getKey()), Map.Entry::getValue));
    }
    refused.forEach((row, cause) -> stopIfDeleteIsLost(block, row, cause));
    return new WriteResult.RowsRejected(refused);
  }

  /** A replay sends no tombstone, so one that is refused must not become an error record. */
  private static void stopIfDeleteIsLost(Block block, int row, WeirException cause) {
    if (block instanceof EncodedBlock encoded
        && encoded.isTombstone(row)
        && cause.getCause() instanceof RecordTooLargeException) {
      throw Errors.CONFIGURATION_INVALID
          .because("a tombstone's key and headers are too large for the topic")
          .with(
              ErrorField.REMEDY,
              "Raise the topic's max.message.bytes and the property max.request.size.");
    }
  }

  @Override
  public void close() {
    producer.close();
  }
}
