package dev.weir.steps.expression;

import dev.weir.api.type.FieldNames;
import dev.weir.binding.conversion.Names;
import dev.weir.toolkit.text.Nearest;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One name by which a step refers to a field. It finds that field, and remembers whether any record
 * had it. Callers cache the result for each set of field names, so this costs nothing per record.
 * Thread-safe.
 */
public final class FieldUse {
  /** Input may bring new names for ever, and comparing them is slow. */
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

  /**
   * Whether any step asks if the field is there, as with {@code has}. A schema may then lack it.
   */
  public boolean isTested() {
    return tested.getAsBoolean();
  }

  /** Its place among a schema's names, or -1. */
  public int findIn(List<String> names) {
    return exact ? names.indexOf(name) : Names.find(name, names);
  }

  /** Its place in a record, or -1. */
  public int findIn(FieldNames names) {
    int place = names.indexOf(name);
    if (place < 0 && !exact) {
      place = Names.find(name, names);
    }
    if (!found) {
      recordSearch(place >= 0, names);
    }
    return place;
  }

  /** The places of all its spellings in a record. */
  public int[] findAllIn(FieldNames names) {
    int[] places = names.allBoundTo(name);
    if (!found) {
      recordSearch(places.length > 0, names);
    }
    return places;
  }

  /** Whether it was looked for, and no record had it. */
  public synchronized boolean isUnseen() {
    return searches > 0 && !found;
  }

  /** Of the names in the records that lacked it, the one that was most likely meant. */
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
