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
 * Type-checks the steps against each input schema of one run. A schema may lack fields that the
 * steps need if its fields are a subset of an accepted schema's: that rules out a misspelt name and
 * a renamed column. Thread-safe.
 */
final class KnownSchemas {
  /** Bounds the accepted schemas, as HTTP callers may send new CSV headers for ever. */
  private static final long MAX_BYTES = 1 << 20;

  private final Steps steps;
  private final List<Type.Struct> accepted = new ArrayList<>();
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
      for (Type.Struct wider : accepted) {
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
    if (!input.open() && bytes + weight <= MAX_BYTES && !accepted.contains(input)) {
      accepted.add(input);
      bytes += weight;
    }
  }

  /**
   * Adds the other fields of {@code wider} as optional. Returns null unless {@code input} is a
   * subset of it.
   */
  private static Type.@Nullable Struct completed(Type.Struct input, Type.Struct wider) {
    FieldNames names = FieldNames.of(Names.of(wider));
    List<@Nullable Field> lacking = new ArrayList<>(wider.fields());
    for (Field field : input.fields()) {
      int index = names.boundTo(field.name());
      if (index < 0 || lacking.set(index, null) == null) {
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
