package dev.weir.binding.fused;

import dev.weir.api.type.FieldNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row or a struct while code is generated: its names are known, and its values are code.
 *
 * @param rest for a struct without a schema, the node whose other fields it still has. Neither a
 *     step nor the table names them, and their order among these fields is not known.
 * @param isOrdered whether the general path has the fields in this order
 */
public record FusedRow(
    FieldNames names, List<Value> values, @Nullable TapeNode rest, boolean isOrdered) {

  /** The value at this index, or an absent one for -1. */
  public Value valueAt(int index) {
    return index < 0 ? Value.ABSENT : values.get(index);
  }

  /** This row with other known fields. */
  public FusedRow with(FieldNames newNames, List<Value> newValues) {
    return new FusedRow(newNames, newValues, rest, isOrdered);
  }

  /** For a step that fills this field, and so appends it if it is absent. */
  public FusedRow filling(int index) {
    return new FusedRow(
        names, values, rest, isOrdered && (index < 0 || !valueAt(index).mayBeAbsent()));
  }
}
