package dev.weir.engine.worker;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.engine.checkpoint.Ticket;
import dev.weir.engine.output.ChangeRouter;
import dev.weir.engine.output.Outputs;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a schema that the stages or sinks cannot take, which stops the pipeline. One that a
 * caller has sent, such as a CSV header, is a fault of that caller's records instead.
 */
final class SchemaGate {
  private static final List<ErrorField> KEPT = List.of(ErrorField.SINK, ErrorField.REASON);

  private final @Nullable UnaryOperator<Type.Struct> typing;
  private final Outputs outputs;

  private long seenAtNanos;
  private boolean isRequest;
  private @Nullable Read<?> refused;
  private @Nullable WeirException refusal;

  /** {@code typing} is the plan's. Without it, every schema is admitted. */
  SchemaGate(@Nullable UnaryOperator<Type.Struct> typing, Outputs outputs) {
    this.typing = typing;
    this.outputs = outputs;
  }

  /** Turns to the schemas of a batch. Since the last one, a table may have changed. */
  void begin(Ticket ticket) {
    seenAtNanos = ticket.polledAtNanos();
    isRequest = ticket.caller() != null;
    refusal = null;
  }

  /** Throws for a schema that cannot be taken, and is false while that is being found out. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  boolean admits(Read<?> schema) {
    // Asking is slow, and a request goes on to its next payload.
    if (refusal != null && schema == refused) {
      throw refusal;
    }
    try {
      return fits(schema);
    } catch (WeirException e) {
      if (!isRequest) {
        throw e;
      }
      refused = schema;
      refusal = blame(e);
      throw refusal;
    }
  }

  /** Why a payload of the batch cannot be read. In a request, that is never a setting's fault. */
  WeirException blame(WeirException failure) {
    if (!isRequest || !failure.descriptor().projection().equals(Projection.CONFIGURATION)) {
      return failure;
    }
    WeirException blamed =
        Errors.DECODE_FAILED
            .causedBy(failure)
            .with(ErrorField.REMEDY, "Send the fields that the pipeline takes.");
    KEPT.forEach(field -> blamed.with(field, failure.field(field)));
    // The names in a schema that a caller has sent are data.
    String path = failure.field(ErrorField.FIELD);
    return path == null ? blamed : blamed.withinKey(path);
  }

  private boolean fits(Read<?> schema) {
    ChangeRouter changes = outputs.changes();
    return typing == null
        || (changes != null && !changes.hasOneTable())
        || outputs.admit(typing.apply(Binder.rowType(schema)), seenAtNanos);
  }
}
