package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;

/** Applies a sink's error policy to the rows that do not fit its table, or that it has rejected. */
record RejectionHandler(SinkDelivery delivery, Stage stage, SinkOutput.Owner owner) {
  /**
   * @throws ChainAbort if the policy is to fail, or the row is not at fault
   */
  void reject(int shard, RecordRef ref, Object current, WeirException failure) {
    int payload = ref.payloadIndex();
    delivery.meter(shard).countError(failure.failureClass());
    ref.ticket().delivery().markUndelivered(payload, payload + 1);
    if (stage.kind() == StageKind.SINK) {
      ref.ticket().errors().noteDropped(payload, stage.position());
    }
    if (stage.applyPolicy(failure.with(ErrorField.SINK, stage.name()))) {
      owner.sendToError(stage, ref, current, failure);
    }
  }
}
