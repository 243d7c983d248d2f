package dev.weir.steps;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The fields that a step gives for one set of input names, and where their values come from. */
final class Layout {
  /** The source of a field that is not copied, and the slot of a result that is left out. */
  static final int NONE = -1;

  private final FieldNames names;
  private final int[] sources;
  private final int[] slots;
  private final boolean allSlots;

  private Layout(FieldNames names, int[] sources, int[] slots) {
    this.names = names;
    this.sources = sources;
    this.slots = slots;
    this.allSlots = Arrays.equals(slots, IntStream.range(0, sources.length).toArray());
  }

  FieldNames names() {
    return names;
  }

  /** The places of the fields that the step fills in itself, in the order in which it does. */
  int[] slots() {
    return slots;
  }

  /** Whether the slots are all the fields, in order. */
  boolean isAllSlots() {
    return allSlots;
  }

  /** The output's values, with those that are copied in place. */
  @Nullable Object[] copy(Row input) {
    int[] from = sources;
    @Nullable Object[] values = new Object[from.length];
    for (int i = 0; i < from.length; i++) {
      if (from[i] != NONE) {
        values[i] = input.valueAt(from[i]);
      }
    }
    return values;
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

    /** Adds a field at the end, and returns its place. */
    int add(String name, int source) {
      names.add(name);
      sources.add(source);
      return names.size() - 1;
    }

    /** Puts a field in the place of another, and returns that. */
    int replace(int place, String name, int source) {
      names.set(place, name);
      sources.set(place, source);
      return place;
    }

    /** Makes a place the next slot. */
    void fill(int place) {
      slots.add(place);
    }

    Layout build() {
      return new Layout(FieldNames.of(names), unbox(sources), unbox(slots));
    }

    private static int[] unbox(List<Integer> numbers) {
      int[] unboxed = new int[numbers.size()];
      Arrays.setAll(unboxed, numbers::get);
      return unboxed;
    }
  }
}
