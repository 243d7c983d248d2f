package dev.weir.engine.worker;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.output.Cursor;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.plan.Plan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The decoding stage: it gives a chain the records of one payload at a time. */
final class RecordFeed<I> implements AutoCloseable {
  private final Outputs outputs;
  private final Cursor cursor;
  private final Stage stage;
  private final SchemaWait schemaWait;
  private final SchemaGate schemas;
  private final PayloadDecoder<?, I> decoder;

  private @Nullable Map<String, String> notedDecoding;

  /** Opens the format. Blocks. */
  RecordFeed(WorkerSetup setup, Plan<I, ?> plan, Outputs outputs, SchemaWait schemaWait) {
    this.outputs = outputs;
    this.cursor = outputs.cursor();
    this.stage =
        cursor.newStage(
            StageKind.DECODER, Plan.DECODE_STAGE, plan.input().policy(), ErrorPolicy.TO_ERROR);
    this.schemaWait = schemaWait;
    this.schemas = new SchemaGate(plan.rowTyping(), outputs);
    Shape<I> shape = Shape.of(plan.input().decoding().type());
    this.decoder = new PayloadDecoder<>(setup.formats().get(), shape, schemas::admits);
  }

  Stage stage() {
    return stage;
  }

  /** Turns to another batch. */
  void begin(Ticket ticket) {
    notedDecoding = null;
    schemas.begin(ticket);
  }

  /** Returns false if the payload must wait for its schema. */
  boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos) {
    Payload payload = ticket.payload(index);
    if (payload.value() == null && payload.defect() == null) {
      pushTombstone(payload, index, chain);
      return true;
    }
    try {
      if (!decoder.begin(payload)) {
        return false;
      }
    } catch (WeirException e) {
      return unreadable(ticket, index, e, nowNanos);
    } catch (Throwable e) {
      throw stage.bug(e);
    }
    takeInHand(ticket, index);
    cursor.takeChild(0);
    pushRecord(chain);
    for (int child = 1; decoder.nextRecord(); child++) {
      cursor.nextChild(child);
      pushRecord(chain);
    }
    return true;
  }

  @Override
  public void close() {
    decoder.close();
  }

  private void pushTombstone(Payload tombstone, int index, RunningChain<I> chain) {
    cursor.moveTo(index);
    if (chain.passesTombstone(tombstone) && outputs.forwardTombstone()) {
      stage.countPassed(1);
    } else {
      stage.countFiltered();
    }
  }

  private void pushRecord(RunningChain<I> chain) {
    I record;
    try {
      record = decoder.decode();
    } catch (WeirException e) {
      undecodable(e);
      return;
    } catch (Throwable e) {
      throw stage.bug(e);
    }
    stage.countPassed(1);
    chain.collect(record);
  }

  private boolean unreadable(Ticket ticket, int index, WeirException failure, long nowNanos) {
    if (failure.failureClass() == FailureClass.RETRYABLE) {
      stage.countRetry();
      schemaWait.failed(failure.with(ErrorField.STAGE, Plan.DECODE_STAGE), nowNanos);
      return false;
    }
    takeInHand(ticket, index);
    ticket.receipt().parents().noteUnreadable(index);
    undecodable(schemas.blame(failure));
    return true;
  }

  private void undecodable(WeirException failure) {
    if (stage.reject(failure)) {
      cursor.sendToError(stage, null, failure);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The instance changes only when the schema does.
  private void takeInHand(Ticket ticket, int index) {
    cursor.moveTo(index);
    if (decoder.notes() != notedDecoding) {
      notedDecoding = decoder.notes();
      ticket.decodedWith(index, notedDecoding);
    }
  }
}
