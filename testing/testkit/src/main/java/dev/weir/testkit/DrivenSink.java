package dev.weir.testkit;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A sink that a test drives in the engine's place, with records of one type. */
public final class DrivenSink<T> implements AutoCloseable {
  private final SinkConnection<Block> connection;
  private final Shape<T> shape;
  private Encoder<T, Block> encoder;

  public DrivenSink(Sink sink, Class<T> type, Path stateDirectory) {
    this(sink, Shape.of(type), Shape.of(type).struct(), stateDirectory);
  }

  @SuppressWarnings("unchecked") // The connection is only given its own blocks.
  DrivenSink(Sink sink, Shape<T> shape, Type.Struct recordType, Path stateDirectory) {
    this.shape = shape;
    TestContext context = new TestContext(stateDirectory).withRecordType(recordType);
    connection = (SinkConnection<Block>) sink.connect(context);
    try {
      encoder = Binder.encoders(shape, connection.describe()).get();
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  Table<Block> describe() {
    return connection.describe();
  }

  /** Describes the table again, and encodes for that from now on. */
  public void refresh() {
    encoder = Binder.encoders(shape, connection.describe()).get();
  }

  /** Adds a row to the open block, or discards it and throws. */
  public void add(T record) {
    try {
      encoder.encode(record);
    } catch (RuntimeException e) {
      encoder.builder().discardRow();
      throw e;
    }
    encoder.builder().endRow();
  }

  /** Adds these records to the open block, and seals it. */
  public Block seal(List<T> records) {
    records.forEach(this::add);
    return encoder.builder().seal();
  }

  /** One attempt, at the first replica of the first shard. */
  public WriteResult write(Block block, String token) {
    return connection.shards().getFirst().getFirst().write(block, token);
  }

  /** One attempt, with a new token. */
  public WriteResult write(Block block) {
    return write(block, UUID.randomUUID().toString());
  }

  /** The indexes of the records that the first replica says may replace a stored row. */
  public int[] mayOverwrite(List<T> records) {
    return connection.shards().getFirst().getFirst().mayOverwrite(seal(records));
  }

  /** Writes records, splitting where the sink asks for it. Returns the rejected ones by index. */
  public Map<Integer, WeirException> deliver(List<T> records) {
    return deliver(seal(records));
  }

  private Map<Integer, WeirException> deliver(Block block) {
    return switch (write(block)) {
      case WriteResult.RowsRejected(var rows) -> rows;
      case WriteResult.RowsAtFault found -> {
        int[] others = found.others(block.rowCount());
        Map<Integer, WeirException> rejected =
            deliverParts(block, others.length == 0 ? List.of() : List.of(others));
        rejected.putAll(found.rows());
        yield rejected;
      }
      case WriteResult.SomeRowRejected(var cause) ->
          block.rowCount() == 1
              ? Map.of(0, cause)
              : deliverParts(block, WriteResult.Split.inHalves(block.rowCount()).parts());
      case WriteResult.Split split -> deliverParts(block, split.parts());
      case WriteResult.TableChanged(var cause) -> throw cause;
    };
  }

  private Map<Integer, WeirException> deliverParts(Block block, List<int[]> parts) {
    Map<Integer, WeirException> rejected = new HashMap<>();
    for (int[] part : parts) {
      deliver(block.slice(part)).forEach((index, cause) -> rejected.put(part[index], cause));
    }
    return rejected;
  }

  @Override
  public void close() {
    connection.close();
  }
}
