package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.engine.chain.RunningChain;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.ProcessingContext;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.retry.Backoff;
import dev.weir.engine.retry.Recovery;
import dev.weir.engine.run.Resources;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records of each payload with generated code, and gives them to the chain. That is the
 * general path, for the payloads that the {@link FusedFeed} does not take.
 */
final class RecordFeed<I> implements Routing.Feed<I>, AutoCloseable {
  private static final int MAX_BOUND_SCHEMAS = 256;
  private static final long MAX_BOUND_BYTES = 16 << 20;

  final Stage stage;

  private final InputMode mode;
  private final Outputs outputs;
  private final ProcessingContext context;
  private final Routing routing;
  private final @Nullable UnaryOperator<Type.Struct> typing;
  private final Shape<I> shape;
  private final FormatReader<Object> reader;
  private final FusedFeed fused;

  // The code for recent schemas, least recently used first, and that of the current payload.
  private final SequencedMap<InputSchema<Object>, Binding<I>> bound =
      new LinkedHashMap<>(16, 0.75f, true);
  private long boundBytes;
  private @Nullable InputSchema<Object> schema;
  private @Nullable Binding<I> binding;

  /** What it takes to decode the current payload again. */
  private Map<String, String> notes = Map.of();

  /** The decoding notes that the current ticket was last given. */
  private Map<String, String> lastNotes = Map.of();

  private long polledAtNanos;

  // The check is slow, so a refusal is reused within a batch. By the next, a table may differ.
  private @Nullable Read<?> refusedSchema;
  private @Nullable WeirException refusal;

  // The attempts to fetch a schema from a registry that is down.
  private final Backoff backoff;
  private final Recovery recovery;
  private @Nullable WeirException outage;
  private boolean hasGivenUp;

  private record Binding<I>(Decoder<Object, I> decoder, FusedFeed.ForSchema fused) {}

  /** Opens the format and binds its known schemas, which fails if one does not fit. Blocks. */
  @SuppressWarnings("unchecked") // The reader's cursor goes only to decoders of its own schemas.
  RecordFeed(WorkerSetup setup, Plan<I, ?> plan, Outputs outputs, Routing routing) {
    this.mode = setup.mode();
    this.outputs = outputs;
    this.context = outputs.context;
    this.stage =
        context.newStage(
            StageKind.DECODER, Plan.DECODE_STAGE, plan.input().policy(), ErrorPolicy.TO_ERROR);
    this.backoff = new Backoff(setup.run());
    this.recovery = new Recovery(setup.run(), Plan.DECODE_STAGE);
    this.routing = routing;
    this.typing = plan.rowTyping();
    this.shape = Shape.of(plan.input().decoding().type());
    this.reader = (FormatReader<Object>) setup.formats().get();
    this.fused = new FusedFeed(setup.run().metrics(), routing, reader, stage, shape.type());
    try {
      reader.expectedSchemas().forEach(this::bindingOf);
    } catch (RuntimeException e) {
      Resources.close(reader);
      throw Errors.INTERNAL_FAILURE.wrap(e).with(ErrorField.STAGE, Plan.DECODE_STAGE);
    }
  }

  /** Reports why the pipeline would stay on the general path. */
  void checkFusion(RunningChain<I> chain) {
    fused.check(chain);
    bound.values().forEach(each -> each.fused.check(chain));
  }

  void publishCounts() {
    stage.publish();
    fused.publishCounts();
  }

  void beginBatch(Ticket ticket) {
    lastNotes = Map.of();
    polledAtNanos = ticket.polledAtNanos;
    refusal = null;
  }

  /** False while the next attempt to fetch a schema must wait. */
  boolean isReady(long nowNanos) {
    return !hasGivenUp && backoff.isDue(nowNanos) && recovery.isDue(nowNanos);
  }

  /** Why a schema cannot be fetched, or null. */
  @Nullable WeirException outage() {
    return outage;
  }

  void endOutage(long nowNanos) {
    outage = null;
    backoff.reset();
    recovery.succeeded(nowNanos);
  }

  @Override
  public boolean push(Ticket ticket, int index, RunningChain<I> chain, long nowNanos) {
    Payload payload = ticket.payload(index);
    ByteBuffer value = payload.value();
    if (value == null && payload.defect() == null) {
      pushTombstone(payload, index, chain);
      return true;
    }
    try {
      if (!begin(payload)) {
        return false;
      }
    } catch (WeirException e) {
      return payloadFailed(ticket, index, e, nowNanos);
    } catch (Throwable e) {
      throw stage.bug(e);
    }
    moveTo(ticket, index);
    FusedFeed.ForSchema code = requireNonNull(binding).fused;
    int bytes = requireNonNull(value).remaining();
    if (code.isReady(chain, bytes)) {
      if (code.push(ticket, index, chain, bytes)) {
        return true;
      }
      reader.begin(payload);
    }
    pushRecords(chain);
    return true;
  }

  private void pushRecords(RunningChain<I> chain) {
    pushRecord(chain);
    for (int child = 1; reader.nextRecord(); child++) {
      context.nextChild(child);
      pushRecord(chain);
    }
  }

  /** Moves to a payload's first record. Returns false while its schema is fetched or checked. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  private boolean begin(Payload payload) {
    notes = Map.of();
    WeirException defect = payload.defect();
    if (defect != null) {
      throw defect;
    }
    InputSchema<Object> found = reader.begin(payload);
    if (found == null) {
      return false;
    }
    notes = found.decodingNotes();
    if (found != schema || binding == null) {
      binding = bindingOf(found);
      schema = found;
    }
    return binding != null;
  }

  private @Nullable Binding<I> bindingOf(InputSchema<Object> input) {
    Binding<I> found = bound.get(input);
    if (found != null || !checkSchema(input.root())) {
      return found;
    }
    found = new Binding<>(Binder.decoder(input.root(), shape), fused.new ForSchema(input.root()));
    boundBytes += input.weight();
    while (!bound.isEmpty()
        && (bound.size() == MAX_BOUND_SCHEMAS || boundBytes > MAX_BOUND_BYTES)) {
      boundBytes -= bound.pollFirstEntry().getKey().weight();
    }
    bound.put(input, found);
    return found;
  }

  private void pushRecord(RunningChain<I> chain) {
    Binding<I> current = requireNonNull(binding);
    I record;
    try {
      record = current.decoder.decode(reader.cursor());
      reader.end();
    } catch (WeirException e) {
      reject(e);
      return;
    } catch (Throwable e) {
      throw stage.bug(e);
    }
    current.fused.observe(record);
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
      outage = failure.with(ErrorField.STAGE, Plan.DECODE_STAGE);
      hasGivenUp = !backoff.schedule(nowNanos) && !recovery.schedule(outage, false, nowNanos);
      return false;
    }
    moveTo(ticket, index);
    ticket.delivery.paths().markUnreadable(index);
    WeirException reported = mode.decodingFailure(failure);
    if (failure.equals(refusal)) {
      // The batch's later payloads of this schema then need no new exception.
      refusal = reported;
    }
    reject(reported);
    return true;
  }

  /** Throws if the steps or sinks cannot take a new schema. False while a table is described. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  private boolean checkSchema(Read<?> root) {
    if (refusal != null && root == refusedSchema) {
      throw refusal;
    }
    try {
      return typing == null
          || routing.checkFit(() -> typing.apply(Binder.rowType(root)), polledAtNanos);
    } catch (WeirException e) {
      refusedSchema = root;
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
    if (notes != lastNotes) {
      lastNotes = notes;
      ticket.setDecodingNotes(index, lastNotes);
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
