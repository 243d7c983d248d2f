package dev.weir.steps.expression;

import dev.weir.api.type.FieldNames;
import dev.weir.binding.conversion.Names;
import dev.weir.toolkit.text.Nearest;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A name by which a step refers to a field. It resolves the name, and records whether any record
 * had the field. Callers cache the result for each set of field names. Thread-safe.
 */
public final class FieldUse {
  /** Searching for a similar name is slow, and input may bring new names for ever. */
  private static final int MAX_SEARCHES = 1_000;

  private static final int MAX_NEAREST_LENGTH = 100;

  private final String name;
  private final String path;
  private final boolean hidden;
  private final BooleanSupplier tested;
  private volatile boolean exact;
  private volatile boolean found;
  private int searches;
  private @Nullable String nearest;

  FieldUse(String name, String path, boolean hidden, BooleanSupplier tested) {
    this.name = name;
    this.path = path;
    this.hidden = hidden;
    this.tested = tested;
  }

  public String name() {
    return name;
  }

  /** The path for messages, such as {@code event.unit}, or a placeholder if it is hidden. */
  public String path() {
    return path;
  }

  /** Whether a variable was filled into the name, which may then be a secret. */
  public boolean hidden() {
    return hidden;
  }

  /** Whether any step tests for its presence, as with {@code has}. A schema may then lack it. */
  public boolean isTested() {
    return tested.getAsBoolean();
  }

  /** Returns the field's index among a schema's names, or -1. */
  public int findIn(List<String> names) {
    return exact ? names.indexOf(name) : Names.match(List.of(name), names)[0];
  }

  /** Returns the field's index in a record, or -1. */
  public int findIn(FieldNames names) {
    int index = names.indexOf(name);
    if (index < 0 && !exact) {
      index = Names.find(name, names);
    }
    if (!found) {
      recordSearch(index >= 0, names);
    }
    return index;
  }

  /** Returns the index of every field of a record whose name binds to this one. */
  public int[] findAllIn(FieldNames names) {
    int[] indexes = names.allBoundTo(name);
    if (!found) {
      recordSearch(indexes.length > 0, names);
    }
    return indexes;
  }

  /** True if a step has looked for the field, and no record had it. */
  public synchronized boolean isUnseen() {
    return searches > 0 && !found;
  }

  /** The most similar name in the records that lacked the field. */
  public synchronized @Nullable String nearest() {
    return nearest;
  }

  void bindExactly() {
    exact = true;
  }

  private synchronized void recordSearch(boolean isThere, FieldNames names) {
    if (isThere) {
      found = true;
    } else if (searches < MAX_SEARCHES) {
      searches++;
      List<String> candidates =
          Stream.concat(Stream.ofNullable(nearest), names.asList().stream())
              .filter(candidate -> !hidden && candidate.length() <= MAX_NEAREST_LENGTH)
              .toList();
      nearest = Nearest.toField(name, candidates).orElse(null);
    }
  }
}
