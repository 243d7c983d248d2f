package dev.weir.engine.worker;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.engine.plan.Plan;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks each new input schema against the steps and the sinks, before a record of it is decoded.
 */
final class SchemaCheck {
  private final @Nullable UnaryOperator<Type.Struct> typing;
  private final Routing routing;
  private long seenAtNanos;

  // The check is slow, so a refusal is reused for the rest of the batch.
  private @Nullable Read<?> refused;
  private @Nullable WeirException refusal;

  /** {@code typing} is {@link Plan#rowTyping()}. Without it, every schema passes. */
  SchemaCheck(@Nullable UnaryOperator<Type.Struct> typing, Routing routing) {
    this.typing = typing;
    this.routing = routing;
  }

  /** Forgets the last refusal, since a table may have changed since the last batch. */
  void beginBatch(long polledAtNanos) {
    seenAtNanos = polledAtNanos;
    refusal = null;
  }

  /** Throws if the schema does not fit. Returns false while a table is being described again. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  boolean check(Read<?> schema) {
    if (refusal != null && schema == refused) {
      throw refusal;
    }
    try {
      return typing == null
          || routing.checkFit(() -> typing.apply(Binder.rowType(schema)), seenAtNanos);
    } catch (WeirException e) {
      refused = schema;
      refusal = e;
      throw e;
    }
  }
}
