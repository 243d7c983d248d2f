package dev.weir.binding.fused;

import dev.weir.api.type.FieldNames;
import dev.weir.binding.bytecode.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row or a struct while code is generated: its names are known, and its values are code.
 *
 * @param rest for a struct without a schema, the node whose other fields it still has. Neither a
 *     step nor the table names them.
 * @param order where the general path has each field
 */
public record FusedRow(
    FieldNames names, List<Value> values, @Nullable TapeNode rest, List<Turn> order) {

  /**
   * A place that a field may have in the row. In each record, it takes at most one.
   *
   * @param key if not null, the place is that of this field of {@code rest}, in the input's order.
   *     The other places follow those.
   * @param isTaken pushes whether the field is here
   */
  record Turn(int index, @Nullable TapeNode key, Code isTaken) {}

  /** A row that has just these fields, in this order. */
  public static FusedRow of(FieldNames names, List<Value> values) {
    return of(names, values, null);
  }

  /** The same, unless they are the fields of {@code rest}. */
  static FusedRow of(FieldNames names, List<Value> values, @Nullable TapeNode rest) {
    List<Turn> order = new ArrayList<>();
    for (Value value : values) {
      TapeNode key = rest == null || value.place() == null ? null : value.place().node();
      order.add(new Turn(order.size(), key, value.isPresent()));
    }
    return new FusedRow(names, values, rest, order);
  }

  /** The value at this index, or an absent one for an index that the row lacks. */
  public Value valueAt(int index) {
    return index < 0 || index >= values.size() ? Value.ABSENT : values.get(index);
  }

  /** This row with other names and values in the same places, and those that were filled. */
  public FusedRow with(FieldNames newNames, List<Value> newValues) {
    return new FusedRow(newNames, newValues, rest, order);
  }

  /** This row with only the fields at these indexes, which keep their places. */
  public FusedRow keeping(FieldNames newNames, int[] indexes) {
    List<Integer> kept = IntStream.of(indexes).boxed().toList();
    List<Turn> turns =
        order.stream()
            .filter(turn -> kept.contains(turn.index))
            .map(turn -> new Turn(kept.indexOf(turn.index), turn.key, turn.isTaken))
            .toList();
    return new FusedRow(newNames, kept.stream().map(this::valueAt).toList(), rest, turns);
  }

  /** This row without one field, whose places another takes with a new value. */
  FusedRow merging(int removed, int kept, Value value) {
    List<Value> merged = new ArrayList<>(values);
    merged.set(kept, value);
    List<Turn> turns =
        order.stream()
            .map(turn -> turn.index == removed ? new Turn(kept, turn.key, turn.isTaken) : turn)
            .toList();
    int[] indexes = IntStream.range(0, values.size()).filter(index -> index != removed).toArray();
    List<String> keptNames = IntStream.of(indexes).mapToObj(names.asList()::get).toList();
    return new FusedRow(names, merged, rest, turns).keeping(FieldNames.of(keptNames), indexes);
  }

  /** For a step that fills the field at this index, and so appends it if it is absent or new. */
  public FusedRow filling(int index) {
    List<Turn> turns = new ArrayList<>(order);
    if (valueAt(index).mayBeAbsent()) {
      Code isAbsent = Code.of(valueAt(index).isPresent(), code -> code.iconst_1().ixor());
      turns.add(new Turn(index, null, isAbsent));
    }
    return new FusedRow(names, values, rest, turns);
  }
}
