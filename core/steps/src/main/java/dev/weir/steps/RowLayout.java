package dev.weir.steps;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A step's output fields for one set of input names. Each is either copied from an input field, or
 * is a slot that the step computes.
 *
 * @param slots the output indexes of the computed fields, in the order of their computation
 * @param isAllSlots whether every output field is computed, and in the output's order
 */
record RowLayout(FieldNames names, int[] sources, int[] slots, boolean isAllSlots) {
  /** As a source, marks a field that is not copied. As a slot, marks a result that is discarded. */
  static final int NONE = -1;

  /** Returns a new array for the output's values, with the copied fields filled in. */
  @Nullable Object[] copy(Row input) {

    @Nullable Object[] values = new Object[sources.length];
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] != NONE) {
        values[i] = input.valueAt(sources[i]);
      }
    }
    return values;
  }

  /** The same for generated code, in a new list. A field that is not copied is absent. */
  List<Value> copy(FusedRow input) {
    return Arrays.stream(sources)
        .mapToObj(input::valueAt)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  FusedRow applyTo(FusedRow input) {
    return input.keeping(names, sources);
  }

  /** Collects the output's fields, in order. */
  static final class Builder {
    private final List<String> names = new ArrayList<>();
    private final List<Integer> sources = new ArrayList<>();
    private final List<Integer> slots = new ArrayList<>();

    /** Starts with every field of the input, as it is. */
    static Builder keeping(FieldNames input) {
      Builder builder = new Builder();
      input.asList().forEach(name -> builder.add(name, builder.names.size()));
      return builder;
    }

    /** Adds a field at the end, and returns its index. */
    int add(String name, int source) {
      names.add(name);
      sources.add(source);
      return names.size() - 1;
    }

    /** Replaces the field at an index, and returns that index. */
    int replace(int index, String name, int source) {
      names.set(index, name);
      sources.set(index, source);
      return index;
    }

    /** Marks the field at this index as the next one to be computed. */
    void fill(int index) {
      slots.add(index);
    }

    RowLayout build() {
      boolean isAllSlots = slots.equals(IntStream.range(0, names.size()).boxed().toList());
      return new RowLayout(FieldNames.of(names), unbox(sources), unbox(slots), isAllSlots);
    }

    private static int[] unbox(List<Integer> numbers) {
      return numbers.stream().mapToInt(Integer::intValue).toArray();
    }
  }
}
