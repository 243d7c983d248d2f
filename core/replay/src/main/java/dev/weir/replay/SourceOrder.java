package dev.weir.replay;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Lane;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts entries in the order of their payloads in each lane. They are stored in another: a sink
 * rejects a row later than a stage does, and a record that fails again goes to the end.
 */
final class SourceOrder {
  private final Map<Lane, Integer> lanes = new HashMap<>();
  private final List<Place> places = new ArrayList<>();

  private record Place(int lane, long offset, long timestampNanos, int child, int entry) {}

  void add(int entry, ErrorRecord record) {
    int lane = lanes.computeIfAbsent(record.position().lane(), _ -> lanes.size());
    // A lane that was made anew has other payloads at the same offsets.
    long nanos = Version.nanosOf(requireNonNullElse(record.position().timestamp(), Instant.EPOCH));
    places.add(new Place(lane, record.position().offset(), nanos, record.child(), entry));
  }

  int[] entries() {
    return places.stream()
        .sorted(
            Comparator.comparingInt(Place::lane)
                .thenComparingLong(Place::offset)
                .thenComparingLong(Place::timestampNanos)
                .thenComparingInt(Place::child))
        .mapToInt(Place::entry)
        .toArray();
  }
}
