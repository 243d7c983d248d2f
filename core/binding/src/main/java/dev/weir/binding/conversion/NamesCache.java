package dev.weir.binding.conversion;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Caches a value, such as field indexes, for each set of field names. It is cleared when full,
 * since input may bring new names for ever. Threads may share it: a race only repeats work.
 */
public final class NamesCache<P> {
  /** Weight is roughly bytes: rows may have very many names, or very long ones. */
  private static final int MAX_WEIGHT = 4 << 20;

  private static final int WEIGHT_PER_NAME = 128;

  private final Function<FieldNames, P> planner;
  private final Map<FieldNames, Entry<P>> entries = new ConcurrentHashMap<>();
  private final int planWeight;
  private @Nullable Entry<P> last;
  private long weight;

  /**
   * @param planSize roughly how many fields each cached value describes, for the size estimate
   * @param planner computes the value. A schema mismatch that it throws becomes a record error,
   *     since the names came from a record.
   */
  public NamesCache(int planSize, Function<FieldNames, P> planner) {
    this.planWeight = (planSize + 1) * WEIGHT_PER_NAME;
    this.planner = planner;
  }

  @SuppressWarnings("ReferenceEquality")
  public P get(FieldNames names) {
    Entry<P> entry = last;
    if (entry == null || entry.names != names) {
      entry = entries.get(names);
      if (entry == null) {
        entry = add(names);
      }
      // Remember this instance of the names, which the next row will probably share.
      last = entry.names == names ? entry : new Entry<>(names, entry.plan);
    }
    return entry.plan;
  }

  private synchronized Entry<P> add(FieldNames names) {
    Entry<P> entry;
    try {
      entry = new Entry<>(names, planner.apply(names));
    } catch (WeirException refusal) {
      throw refusal.descriptor().equals(Errors.SCHEMA_MISMATCH)
          ? ConversionErrors.perValue(refusal)
          : refusal;
    }
    if (weight > MAX_WEIGHT) {
      entries.clear();
      weight = 0;
    }
    weight += planWeight + names.weight();
    entries.put(names, entry);
    return entry;
  }

  private record Entry<P>(FieldNames names, P plan) {}
}
