package dev.weir.engine.output;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.source.Caller;
import dev.weir.engine.delivery.Settlement;
import java.util.ArrayList;
import java.util.List;

/** Delivers the batches of {@code respond} and {@code origin}, without leaving the worker. */
final class Callers {
  private Callers() {}

  /** The rows of {@code origin} are not encoded: their callers have heard of each as it failed. */
  static Settlement hand(Block block, Provenance provenance) {
    List<Settlement.Rejection> rejections = new ArrayList<>();
    provenance.forEachRow(
        (ticket, row) -> {
          Caller caller = ticket.caller();
          if (caller == null) {
            rejections.add(
                new Settlement.Rejection(
                    row,
                    block.row(row),
                    Errors.SINK_REJECTED.because("a stage has kept the record past its request")));
          } else if (block instanceof EncodedBlock encoded) {
            caller.returned(encoded.bytesOf(row));
          }
        });
    return new Settlement.Delivered(block.rowCount() - rejections.size(), rejections);
  }
}
