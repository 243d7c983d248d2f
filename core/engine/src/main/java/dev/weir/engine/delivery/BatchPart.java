package dev.weir.engine.delivery;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one write sends: a whole sealed batch at first, and pieces of it after a split. Immutable.
 *
 * @param batchRows for each row, its index in the sealed batch; null if they are the same
 * @param leftOut the rejected rows that were removed to make this part
 */
record BatchPart(
    Table<Block> table,
    Block block,
    int @Nullable [] batchRows,
    List<BatchOutcome.Rejection> leftOut) {

  static BatchPart of(SealedBatch batch) {
    return new BatchPart(batch.table(), batch.block(), null, List.of());
  }

  List<BatchOutcome.Rejection> rejections(Map<Integer, WeirException> rows) {
    return rows.entrySet().stream().map(row -> rejection(row.getKey(), row.getValue())).toList();
  }

  IntStream rowsOfBatch() {
    return IntStream.range(0, block.rowCount()).map(this::batchRow);
  }

  private BatchOutcome.Rejection rejection(int row, WeirException cause) {
    if (cause.failureClass() != FailureClass.RECORD) {
      throw cause;
    }
    return new BatchOutcome.Rejection(batchRow(row), block.row(row), cause);
  }

  List<BatchPart> split(WriteResult.Split split) {
    int[] all = split.parts().stream().flatMapToInt(Arrays::stream).sorted().toArray();
    boolean proper =
        split.parts().stream().allMatch(rows -> rows.length > 0 && rows.length < all.length);
    if (!proper || !Arrays.equals(all, IntStream.range(0, block.rowCount()).toArray())) {
      throw Errors.INTERNAL_FAILURE.because("the sink's split does not hold every row once");
    }
    return split.parts().stream().map(this::slice).toList();
  }

  BatchPart slice(int[] rows) {
    return new BatchPart(
        table, block.slice(rows), Arrays.stream(rows).map(this::batchRow).toArray(), List.of());
  }

  BatchPart without(WriteResult.RowsAtFault found) {
    BatchPart rest = slice(found.others(block.rowCount()));
    return new BatchPart(table, rest.block, rest.batchRows, rejections(found.rows()));
  }

  int[] rowsOtherThan(BitSet rowsOfBatch) {
    return IntStream.range(0, block.rowCount())
        .filter(row -> !rowsOfBatch.get(batchRow(row)))
        .toArray();
  }

  /** Encodes the same rows for a changed table. If one no longer fits, that is not its fault. */
  BatchPart encodedFor(Table<Block> changed) {
    Encoder<Row, Block> encoder = Binder.encoders(Shape.of(Row.class), changed).get();
    for (int i = 0; i < block.rowCount(); i++) {
      try {
        encoder.encode(block.row(i));
      } catch (WeirException e) {
        throw Errors.SCHEMA_MISMATCH
            .causedBy(e)
            .withPathOf(e)
            .with(ErrorField.REASON, "the table has changed, and no longer takes these records");
      }
      encoder.builder().endRow();
    }
    return new BatchPart(changed, encoder.builder().seal(), batchRows, List.of());
  }

  private int batchRow(int row) {
    return batchRows == null ? row : batchRows[row];
  }
}
