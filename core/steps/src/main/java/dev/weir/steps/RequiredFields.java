package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** One worker's check of a step's {@code required} fields. */
record RequiredFields(List<FieldReference> fields, NamesCache<int[]> cachedIndexes)
    implements Consumer<Object> {
  RequiredFields(List<FieldReference> fields) {
    this(fields, FieldReference.cachedIndexes(fields));
  }

  @Override
  public void accept(Object record) {
    Row row = (Row) record;
    int[] indexes = cachedIndexes.get(row.names());
    for (int index : indexes) {
      if (index < 0 || row.valueAt(index) == null) {
        throw missing(row, indexes);
      }
    }
  }

  private WeirException missing(Row row, int[] indexes) {
    StringJoiner names = new StringJoiner(", ");
    StringJoiner reasons = new StringJoiner(", ");
    for (int i = 0; i < indexes.length; i++) {
      if (indexes[i] < 0 || row.valueAt(indexes[i]) == null) {
        String name = fields.get(i).shownName();
        names.add(name);
        reasons.add(name + (indexes[i] < 0 ? " is absent" : " is null"));
      }
    }
    return Errors.FIELD_MISSING
        .because(reasons.toString())
        .with(ErrorField.FIELD, names)
        .with(ErrorField.REMEDY, "Supply the field, or take it out of the step's required.");
  }
}
