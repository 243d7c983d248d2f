package dev.weir.engine.delivery;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.util.List;
import java.util.Map;

/** The outcome of one write, worked out on the I/O thread that made it. */
sealed interface Attempt {

  /** The part is written, but for these rows. */
  record Written(List<Settlement.Rejection> rejections) implements Attempt {}

  /**
   * Nothing is written, and these parts take its place.
   *
   * @param forShape whether the server has refused the block's shape, which it may take another
   *     time
   */
  record Replaced(List<Part> parts, boolean forShape) implements Attempt {}

  /**
   * The part may or may not be written.
   *
   * @param recognised whether it is known what the failure means
   */
  record Failed(WeirException cause, boolean recognised) implements Attempt {}

  /** Blocks, and never throws. */
  static Attempt make(Part part, String token, Replica<Block> replica, CurrentTable table) {
    WriteResult result;
    try {
      if (part.block() instanceof Truncation(String target)) {
        replica.truncate(target, token);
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

  private static Attempt interpret(WriteResult result, Part part, CurrentTable table) {
    int rowCount = part.block().rowCount();
    return switch (result) {
      case WriteResult.RowsRejected(Map<Integer, WeirException> rows) ->
          new Written(part.rejections(rows));
      case WriteResult.RowsAtFault found ->
          found.rows().size() == rowCount
              ? new Written(part.rejections(found.rows()))
              : new Replaced(List.of(part.without(found)), false);
      case WriteResult.SomeRowRejected(WeirException cause) ->
          rowCount == 1
              ? new Written(part.rejections(Map.of(0, cause)))
              : new Replaced(part.split(WriteResult.Split.inHalves(rowCount)), false);
      case WriteResult.Split split -> new Replaced(part.split(split), true);
      case WriteResult.TableChanged(WeirException cause) -> {
        Table<Block> now = table.refresh();
        yield now.equals(part.table())
            ? new Failed(cause, true)
            : new Replaced(List.of(part.encodedFor(now)), false);
      }
    };
  }
}
