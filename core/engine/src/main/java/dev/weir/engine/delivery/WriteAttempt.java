package dev.weir.engine.delivery;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.util.List;
import java.util.Map;

/** The result of one write, worked out on the I/O thread that made it. */
sealed interface WriteAttempt {

  /** The sink has written the part, except for these rows. */
  record Written(List<BatchOutcome.Rejection> rejections) implements WriteAttempt {}

  /**
   * The sink has written nothing, and these parts must be sent instead.
   *
   * @param serverAskedForSplit true if the server has refused the block as a whole, as for its
   *     size. It may take the same block another time.
   */
  record Refused(List<BatchPart> replacements, boolean serverAskedForSplit)
      implements WriteAttempt {}

  /**
   * The sink may or may not have written the part.
   *
   * @param recognised whether the connector knows what the failure means
   */
  record Failed(WeirException cause, boolean recognised) implements WriteAttempt {}

  /** Blocks, and never throws. */
  static WriteAttempt make(
      BatchPart part, String token, Replica<Block> replica, TableMonitor table) {
    WriteResult result;
    try {
      if (part.block() instanceof CommandBlock command) {
        command.action().accept(replica, token);
        return new Written(List.of());
      }
      result = replica.write(part.block(), token);
    } catch (Throwable e) {
      return new Failed(
          Errors.INTERNAL_FAILURE.wrap(e),
          e instanceof WeirException coded
              ? !coded.descriptor().equals(Errors.RESPONSE_UNRECOGNISED)
              : e instanceof LinkageError);
    }
    try {
      return interpret(result, part, table);
    } catch (Throwable e) {
      return new Failed(Errors.INTERNAL_FAILURE.wrap(e), true);
    }
  }

  private static WriteAttempt interpret(WriteResult result, BatchPart part, TableMonitor table) {
    int rowCount = part.block().rowCount();
    return switch (result) {
      case WriteResult.RowsRejected(Map<Integer, WeirException> rows) ->
          new Written(part.rejections(rows));
      case WriteResult.RowsAtFault found ->
          found.rows().size() == rowCount
              ? new Written(part.rejections(found.rows()))
              : new Refused(List.of(part.without(found)), false);
      case WriteResult.SomeRowRejected(WeirException cause) ->
          rowCount == 1
              ? new Written(part.rejections(Map.of(0, cause)))
              : new Refused(part.split(WriteResult.Split.inHalves(rowCount)), false);
      case WriteResult.Split split -> new Refused(part.split(split), true);
      case WriteResult.TableChanged(WeirException cause) -> {
        Table<Block> now = table.describe();
        yield now.equals(part.table())
            ? new Failed(cause, true)
            : new Refused(List.of(part.encodedFor(now)), false);
      }
    };
  }
}
