package dev.weir.binding.conversion;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.FieldNames;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers how rows with the same names bind. It starts afresh when full, since input may bring
 * new names for ever. Threads may share it: a race only repeats work.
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
   * @param planSize how many fields a plan describes, whatever the names
   * @param planner what it refuses is a record error, as names come with the record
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
      // Equal names may be another instance, which the next row will have too.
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
          ? Refusals.perValue(refusal)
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
