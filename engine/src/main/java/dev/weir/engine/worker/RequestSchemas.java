package dev.weir.engine.worker;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A schema that the stages or sinks cannot take stops other pipelines. One that a caller has sent,
 * such as a CSV header, is a fault of that caller's records.
 */
final class RequestSchemas {
  private static final List<ErrorField> KEPT =
      List.of(ErrorField.SINK, ErrorField.FIELD, ErrorField.REASON);

  private @Nullable Read<?> refused;
  private @Nullable WeirException refusal;

  static WeirException blameCaller(WeirException failure) {
    if (!failure.descriptor().projection().equals(Projection.CONFIGURATION)) {
      return failure;
    }
    WeirException blamed =
        Errors.DECODE_FAILED
            .causedBy(failure)
            .with(ErrorField.REMEDY, "Send the fields that the pipeline takes.");
    KEPT.forEach(field -> blamed.with(field, failure.field(field)));
    return blamed;
  }

  /** Asks {@code fits}, which is slow, but not again for each payload of a refused schema. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  boolean admits(Read<?> schema, Predicate<Read<?>> fits) {
    if (refusal != null && schema == refused) {
      throw refusal;
    }
    try {
      return fits.test(schema);
    } catch (WeirException e) {
      refused = schema;
      refusal = blameCaller(e);
      throw refusal;
    }
  }

  /** By the next request, the table may have changed. */
  void forget() {
    refusal = null;
  }
}
