package dev.weir.steps;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The struct that a step makes by replacing its input's fields in place, and adding others. */
final class StructDraft {
  private final Type.Struct input;
  private final List<Field> fields;

  StructDraft(Type.Struct input) {
    this.input = input;
    this.fields = new ArrayList<>(input.fields());
  }

  /** Puts a field in the place of one of the input's, or at the end if the input lacks that. */
  void replace(Field old, Field field) {
    put(input.fields().indexOf(old), field);
  }

  /** Puts a field at a place of the input, or at the end for -1. */
  void put(int place, Field field) {
    if (place < 0) {
      fields.add(field);
    } else {
      fields.set(place, field);
    }
  }

  Type.Struct build() {
    return new Type.Struct(fields, input.open());
  }
}
