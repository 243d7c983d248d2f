package dev.weir.engine.worker;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.Resources;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decodes payloads, with a decoder that is generated for each schema when it first appears. */
final class PayloadDecoder<C, T> implements AutoCloseable {
  private static final int MAX_BOUND_SCHEMAS = 256;
  private static final long MAX_BOUND_BYTES = 16 << 20;

  private final FormatReader<C> reader;
  private final Shape<T> shape;
  private final Predicate<Read<?>> schemaCheck;
  private final SequencedMap<InputSchema<C>, Decoder<C, T>> bound =
      new LinkedHashMap<>(16, 0.75f, true);
  private long boundBytes;
  private @Nullable InputSchema<C> schema;
  private @Nullable Decoder<C, T> decoder;
  private Map<String, String> notes = Map.of();

  /**
   * Binds the schemas that are already known, which fails if the record does not fit one.
   *
   * @param schemaCheck throws for a schema that does not fit, and is false while that is unknown
   */
  PayloadDecoder(FormatReader<C> reader, Shape<T> shape, Predicate<Read<?>> schemaCheck) {
    this.reader = reader;
    this.schemaCheck = schemaCheck;
    this.shape = shape;
    try {
      reader.expectedSchemas().forEach(this::decoderFor);
    } catch (RuntimeException e) {
      Resources.close(reader);
      throw Errors.INTERNAL_FAILURE.wrap(e).with(ErrorField.STAGE, Plan.DECODE_STAGE);
    }
  }

  /** Moves to a payload's first record. Returns false while its schema is fetched or checked. */
  @SuppressWarnings("ReferenceEquality") // A format gives one instance for each schema.
  boolean begin(Payload payload) {
    notes = Map.of();
    WeirException defect = payload.defect();
    if (defect != null) {
      throw defect;
    }
    InputSchema<C> found = reader.begin(payload);
    if (found == null) {
      return false;
    }
    notes = found.decodingNotes();
    if (found != schema || decoder == null) {
      decoder = decoderFor(found);
      schema = found;
    }
    return decoder != null;
  }

  T decode() {
    T record = requireNonNull(decoder).decode(reader.cursor());
    reader.end();
    return record;
  }

  boolean nextRecord() {
    return reader.nextRecord();
  }

  /** The notes needed to decode the last payload again. The instance changes with the schema. */
  Map<String, String> notes() {
    return notes;
  }

  @Override
  public void close() {
    reader.close();
  }

  private @Nullable Decoder<C, T> decoderFor(InputSchema<C> input) {
    Decoder<C, T> found = bound.get(input);
    if (found != null || !schemaCheck.test(input.root())) {
      return found;
    }
    found = Binder.decoder(input.root(), shape);
    boundBytes += input.weight();
    while (!bound.isEmpty()
        && (bound.size() == MAX_BOUND_SCHEMAS || boundBytes > MAX_BOUND_BYTES)) {
      boundBytes -= bound.pollFirstEntry().getKey().weight();
    }
    bound.put(input, found);
    return found;
  }
}
