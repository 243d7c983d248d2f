package dev.weir.replay.run;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Lane;
import dev.weir.replay.store.RecordVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts entries by lane and offset. The stored order differs, because a sink rejects a row later
 * than a stage does, and a record that fails again is appended.
 */
final class SourceOrder {
  private final Map<Lane, Integer> lanes = new HashMap<>();
  private final List<Place> places = new ArrayList<>();

  private record Place(int lane, long offset, long timestampNanos, int child, int entry) {}

  void add(int entry, ErrorRecord record) {
    int lane = lanes.computeIfAbsent(record.position().lane(), _ -> lanes.size());
    // A topic or file that was recreated has other payloads at the same offsets.
    long nanos =
        RecordVersion.nanosOf(requireNonNullElse(record.position().timestamp(), Instant.EPOCH));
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
