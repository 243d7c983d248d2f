package dev.weir.steps;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Builds a step's output type by replacing and appending fields of its input type. */
final class StructDraft {
  private final Type.Struct input;
  private final List<Field> fields;

  StructDraft(Type.Struct input) {
    this.input = input;
    this.fields = new ArrayList<>(input.fields());
  }

  /** Replaces one of the input's fields, or appends the field if the input lacks {@code old}. */
  void replace(Field old, Field field) {
    put(input.fields().indexOf(old), field);
  }

  /** Replaces the field at an index, or appends the field if the index is -1. */
  void put(int index, Field field) {
    if (index < 0) {
      fields.add(field);
    } else {
      fields.set(index, field);
    }
  }

  Type.Struct build() {
    return new Type.Struct(fields, input.open());
  }
}
