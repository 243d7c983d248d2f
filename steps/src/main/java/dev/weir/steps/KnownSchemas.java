package dev.weir.steps;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks the steps against each schema of one run. A schema may lack fields that the steps need if
 * it is otherwise one that they have taken: then no name is misspelled, and no column was renamed.
 * Thread-safe.
 */
final class KnownSchemas {
  /** Callers may send new headers for ever. */
  private static final long MAX_BYTES = 1 << 20;

  private final Steps steps;
  private final List<Type.Struct> taken = new ArrayList<>();
  private long bytes;

  KnownSchemas(Steps steps) {
    this.steps = steps;
  }

  /** As {@link Steps#outputOf}. */
  synchronized Type.Struct outputOf(Type.Struct input) {
    try {
      Type.Struct output = steps.outputOf(input);
      remember(input);
      return output;
    } catch (WeirException refusal) {
      for (Type.Struct wider : taken) {
        Type.Struct completed = completed(input, wider);
        if (completed != null) {
          return steps.outputOf(completed);
        }
      }
      throw refusal;
    }
  }

  private void remember(Type.Struct input) {
    long weight = FieldNames.of(Names.of(input)).weight();
    if (!input.open() && bytes + weight <= MAX_BYTES && !taken.contains(input)) {
      taken.add(input);
      bytes += weight;
    }
  }

  /** The input with the other's further fields as optional ones; null if it has any of its own. */
  private static Type.@Nullable Struct completed(Type.Struct input, Type.Struct wider) {
    FieldNames names = FieldNames.of(Names.of(wider));
    List<@Nullable Field> lacking = new ArrayList<>(wider.fields());
    for (Field field : input.fields()) {
      int place = names.boundTo(field.name());
      if (place < 0 || lacking.set(place, null) == null) {
        return null;
      }
    }
    List<Field> fields = new ArrayList<>(input.fields());
    for (Field field : lacking) {
      if (field != null) {
        fields.add(field.orNull().orAbsent());
      }
    }
    return new Type.Struct(fields, input.open());
  }
}
