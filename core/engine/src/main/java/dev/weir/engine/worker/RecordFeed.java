package dev.weir.engine.worker;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.plan.Plan;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The decoding stage: it decodes each record of a payload, and gives it to the chain. */
final class RecordFeed<I> implements Routing.Feed<I>, AutoCloseable {
  private final InputMode mode;
  private final Outputs outputs;
  private final ProcessingContext context;
  private final Stage stage;
  private final SchemaRetry schemaRetry;
  private final Routing routing;
  private final @Nullable UnaryOperator<Type.Struct> typing;
  private final PayloadDecoder<?, I> decoder;

  /** The decoding notes that the current ticket was last given. */
  private @Nullable Map<String, String> lastNotes;

  private long polledAtNanos;

  // The check is slow, so a refusal is reused within a batch. By the next, a table may differ.
  private @Nullable Read<?> refusedSchema;
  private @Nullable WeirException refusal;

  /** Opens the format. Blocks. */
  RecordFeed(
      WorkerSetup setup,
      Plan<I, ?> plan,
      Outputs outputs,
      Routing routing,
      SchemaRetry schemaRetry) {
    this.mode = setup.mode();
    this.outputs = outputs;
    this.context = outputs.context();
    this.stage =
        context.newStage(
            StageKind.DECODER, Plan.DECODE_STAGE, plan.input().policy(), ErrorPolicy.TO_ERROR);
    this.schemaRetry = schemaRetry;
    this.routing = routing;
    this.typing = plan.rowTyping();
    Shape<I> shape = Shape.of(plan.input().decoding().type());
    this.decoder = new PayloadDecoder<>(setup.formats().get(), shape, this::checkSchema);
  }

  Stage stage() {
    return stage;
  }

  void beginBatch(Ticket ticket) {
    lastNotes = null;
    polledAtNanos = ticket.polledAtNanos();
    refusal = null;
  }

  @Override
  public boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos) {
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
      return payloadFailed(ticket, index, e, nowNanos);
    } catch (Throwable e) {
      throw stage.bug(e);
    }
    moveTo(ticket, index);
    pushRecord(chain);
    for (int child = 1; decoder.nextRecord(); child++) {
      context.nextChild(child);
      pushRecord(chain);
    }
    return true;
  }

  private void pushRecord(RunningChain<I> chain) {
    I record;
    try {
      record = decoder.decode();
    } catch (WeirException e) {
      reject(e);
      return;
    } catch (Throwable e) {
      throw stage.bug(e);
    }
    stage.countPassed(1);
    chain.collect(record);
  }

  private void pushTombstone(Payload tombstone, int index, RunningChain<I> chain) {
    context.moveTo(index);
    if (chain.passesTombstone(tombstone) && outputs.forwardTombstone()) {
      stage.countPassed(1);
    } else {
      stage.countFiltered();
    }
  }

  /** Returns false if the payload must be tried again, as when a schema registry is down. */
  private boolean payloadFailed(Ticket ticket, int index, WeirException failure, long nowNanos) {
    if (failure.failureClass() == FailureClass.RETRYABLE) {
      stage.countRetry();
      schemaRetry.failed(failure.with(ErrorField.STAGE, Plan.DECODE_STAGE), nowNanos);
      return false;
    }
    moveTo(ticket, index);
    ticket.delivery().paths().markUnreadable(index);
    reject(mode.decodingFailure(failure));
    return true;
  }

  /** Throws if the steps or sinks cannot take a new schema. False while a table is described. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  private boolean checkSchema(Read<?> schema) {
    if (refusal != null && schema == refusedSchema) {
      throw refusal;
    }
    try {
      return typing == null
          || routing.checkFit(() -> typing.apply(Binder.rowType(schema)), polledAtNanos);
    } catch (WeirException e) {
      refusedSchema = schema;
      refusal = e;
      throw e;
    }
  }

  private void reject(WeirException failure) {
    if (stage.applyPolicy(failure)) {
      context.sendToError(stage, null, failure);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The instance changes only when the schema does.
  private void moveTo(Ticket ticket, int index) {
    context.moveTo(index);
    if (decoder.notes() != lastNotes) {
      lastNotes = decoder.notes();
      ticket.setDecodingNotes(index, lastNotes);
    }
  }

  @Override
  public void close() {
    decoder.close();
  }
}
