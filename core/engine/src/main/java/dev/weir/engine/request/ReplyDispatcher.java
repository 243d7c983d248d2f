package dev.weir.engine.request;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.engine.delivery.BatchOutcome;
import dev.weir.engine.delivery.SealedBatch;
import dev.weir.engine.output.Dispatcher;
import dev.weir.engine.output.Provenance;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives the rows of {@code respond} to their callers, on the worker's own thread. The rows of
 * {@code origin} need no more delivery: {@link RequestObserver} has reported each one as it failed.
 */
final class ReplyDispatcher implements Dispatcher {
  @Override
  public void dispatch(int shard, SealedBatch batch, Provenance provenance) {
    Block block = batch.block();
    List<BatchOutcome.Rejection> rejections = new ArrayList<>();
    provenance.forEachRow(
        (ticket, row) -> {
          if (!(ticket.observer() instanceof RequestObserver request)) {
            rejections.add(
                new BatchOutcome.Rejection(
                    row,
                    block.row(row),
                    Errors.SINK_REJECTED.because("a stage has kept the record past its request")));
          } else if (block instanceof EncodedBlock encoded) {
            request.caller().returned(encoded.bytesOf(row));
          }
        });
    batch
        .sender()
        .acknowledge(new BatchOutcome.Delivered(block.rowCount() - rejections.size(), rejections));
  }
}
