package dev.weir.engine.output;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Halt;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.schedule.Scheduler;

/** Applies a sink's policy to the rows that do not fit its table, or that it has refused. */
record Rejections(Scheduler scheduler, SinkDelivery delivery, Stage stage, SinkOutput.Owner owner) {
  /**
   * @throws Halt if the policy is to fail, or the row is not at fault
   */
  void reject(int shard, Origin origin, Object current, WeirException failure) {
    delivery.meter(shard).countError(failure.failureClass());
    origin.ticket().receipt().fault(origin.payload(), origin.payload() + 1);
    if (stage.kind() == StageKind.SINK) {
      origin.ticket().noteDropped(origin.payload(), stage.position());
    }
    if (stage.reject(failure.with(ErrorField.SINK, stage.name()))) {
      owner.sendToError(stage, origin, current, failure);
    }
  }

  /** Stalls the lane before a row that will not be delivered. */
  Halt stall(Origin origin, Halt halt) {
    WeirException failure = Halt.locate(halt, origin.ticket().payload(origin.payload()));
    origin.ticket().failAt(origin.payload(), failure, scheduler.nanoTime());
    return halt;
  }
}
