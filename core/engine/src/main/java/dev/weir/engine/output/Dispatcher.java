package dev.weir.engine.output;

import dev.weir.engine.delivery.SealedBatch;
import dev.weir.engine.delivery.SinkDelivery;

/** Sends one worker's sealed batches to a sink. Called by that worker; never blocks. */
public interface Dispatcher {
  /** The batch's {@link SealedBatch#sender()} must get an acknowledgement, now or later. */
  void dispatch(int shard, SealedBatch batch, Provenance provenance);

  /** The usual way: into the shard's queue, on the coordinator's thread. */
  static Dispatcher to(SinkDelivery delivery) {
    return (shard, batch, _) -> delivery.submit(shard, batch);
  }
}
