package dev.weir.replay.store;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorGroup;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where each of a pipeline's error records is stored, and which of them are listed, meaning
 * unresolved. Each stored record has an entry: a number that indexes parallel arrays, and costs
 * about 50 bytes however large the record is. Not thread-safe.
 */
final class ErrorIndex {
  static final int NONE = IdTable.NONE;

  private final String pipeline;
  private final IdTable ids = new IdTable();
  private final List<IndexedFields.Kind> kinds = new ArrayList<>();
  private final Map<IndexedFields.Kind, Integer> kindNumbers = new HashMap<>();
  private final BitSet listed = new BitSet();
  private final BitSet segmentsOfOtherPipelines = new BitSet();
  private final RecentOriginals recentOriginals = new RecentOriginals();
  private final Map<String, List<RecordVersion>> sending = new LinkedHashMap<>();
  private final BitSet mayShareId = new BitSet();
  private final Deque<Collision> unchecked = new ArrayDeque<>();
  private final Map<String, List<Collision>> separated = new HashMap<>();

  private long[] times = {};
  private int[] kindOf = {};
  private int[] segments = {};
  private long[] positions = {};
  private int[] originals = {};
  private int[] payloadHashes = {};
  private int size;
  private int lastKind;

  /** The number of entries in a group, and the times of its first and last. */
  static final class Tally {
    long count;
    long firstNanos = Long.MAX_VALUE;
    long lastNanos = Long.MIN_VALUE;
    int latest;

    ErrorGroup toGroup(ErrorRecord example) {
      Instant first = RecordVersion.timeOf(firstNanos);
      Instant last = RecordVersion.timeOf(lastNanos);
      return new ErrorGroup(
          example.stage(), example.code(), example.field(), count, first, last, example);
    }
  }

  /** Two entries with one id, which may be of different payloads. */
  private record Collision(String id, int older, int newer, long newerNanos) {}

  ErrorIndex(String pipeline) {
    this.pipeline = pipeline;
  }

  void add(int segment, long position, IndexedFields fields) {
    if (!fields.pipeline().equals(pipeline)) {
      segmentsOfOtherPipelines.set(segment);
      return;
    }
    int entry = newEntry(fields.timeNanos());
    kindOf[entry] = numberOf(fields.kind());
    segments[entry] = segment;
    positions[entry] = position;
    originals[entry] = recentOriginals.holderOf(entry, fields);
    payloadHashes[entry] = fields.payloadId().hashCode();
    mayShareId.set(entry, fields.mayShareId());
    int other = assignId(entry, fields.id());
    if (other != NONE) {
      int newer = listed.get(entry) ? entry : other;
      if (mayShareId.get(newer)) {
        unchecked.add(
            new Collision(fields.id(), newer == entry ? other : entry, newer, times[newer]));
      }
    }
  }

  /**
   * Where two different payloads were stored under one id, lists the older one too, under a new id
   * that is derived from its contents. Call it before applying the resolutions.
   *
   * @param contents gives a digest of an entry's payload
   */
  void separateCollisions(IntFunction<String> contents) {
    for (Collision each; (each = unchecked.peek()) != null; unchecked.remove()) {
      String older = contents.apply(each.older);
      if (!older.equals(contents.apply(each.newer))) {
        assignId(each.older, ErrorIds.digest(each.id, older));
        separated.computeIfAbsent(each.id, _ -> new ArrayList<>()).add(each);
      }
    }
  }

  void apply(Resolution resolution) {
    if (resolution.pipeline().equals(pipeline)) {
      sending.remove(resolution.token());
      if (resolution.state() == Resolution.State.SENDING) {
        sending.put(resolution.token(), resolution.records());
      } else {
        resolution.records().forEach(this::resolve);
      }
    }
  }

  /** The listed entries that match the filter, in the order in which they were stored. */
  BitSet select(ErrorFilter filter) {
    BitSet chosen = filter.ids().isEmpty() ? (BitSet) listed.clone() : withIds(filter.ids());
    BitSet wanted = new BitSet();
    for (int kind = 0; kind < kinds.size(); kind++) {
      wanted.set(kind, kinds.get(kind).matches(filter));
    }
    long since = RecordVersion.nanosOf(requireNonNullElse(filter.since(), Instant.MIN));
    long until = RecordVersion.nanosOf(requireNonNullElse(filter.until(), Instant.MAX));
    for (int entry = chosen.nextSetBit(0); entry >= 0; entry = chosen.nextSetBit(entry + 1)) {
      if (!wanted.get(kindOf[entry]) || times[entry] < since || times[entry] >= until) {
        chosen.clear(entry);
      }
    }
    return chosen;
  }

  /** The listed entries of these payloads. A hash collision may add others. */
  BitSet candidatesFor(Set<String> payloadIds) {
    Set<Integer> hashes = payloadIds.stream().map(String::hashCode).collect(Collectors.toSet());
    BitSet found = new BitSet();
    listed.stream().filter(entry -> hashes.contains(payloadHashes[entry])).forEach(found::set);
    return found;
  }

  /** Takes a damaged entry off the list, and returns whether it was on it. */
  boolean unlist(int entry) {
    boolean wasListed = listed.get(entry);
    listed.clear(entry);
    return wasListed;
  }

  int entryOf(String id) {
    return ids.find(id);
  }

  /** Tallies entries by stage, code and field. */
  Collection<Tally> tally(BitSet entries) {
    Map<List<String>, Tally> byCause = new LinkedHashMap<>();
    @Nullable Tally[] byKind = new Tally[kinds.size()];
    for (int entry = entries.nextSetBit(0); entry >= 0; entry = entries.nextSetBit(entry + 1)) {
      Tally tally = byKind[kindOf[entry]];
      if (tally == null) {
        IndexedFields.Kind kind = kinds.get(kindOf[entry]);
        List<String> cause = List.of(kind.stage(), kind.code(), kind.field());
        tally = byCause.computeIfAbsent(cause, _ -> new Tally());
        byKind[kindOf[entry]] = tally;
      }
      tally.count++;
      tally.firstNanos = Math.min(tally.firstNanos, times[entry]);
      if (times[entry] >= tally.lastNanos) {
        tally.lastNanos = times[entry];
        tally.latest = entry;
      }
    }
    return byCause.values();
  }

  /** The entries still listed in each batch that a replay did not finish, latest first. */
  List<int[]> unfinishedBatches() {
    return List.copyOf(sending.values()).reversed().stream()
        .map(batch -> batch.stream().mapToInt(this::listedAs).filter(at -> at != NONE).toArray())
        .toList();
  }

  /** The segments with a listed record, or with one of another pipeline. */
  BitSet neededSegments() {
    BitSet needed = (BitSet) segmentsOfOtherPipelines.clone();
    listed.stream().forEach(entry -> needed.set(segments[entry]));
    // If the newer record were deleted, the older would get the shared id back, and count as
    // resolved.
    separated.values().stream()
        .flatMap(List::stream)
        .filter(each -> listed.get(each.older))
        .forEach(each -> needed.set(segments[each.newer]));
    return needed;
  }

  RecordVersion version(int entry) {
    return new RecordVersion(ids.id(entry), times[entry]);
  }

  /** The time of an id's latest failure, listed or resolved, or null if it has had none. */
  @Nullable Instant latestOf(String id) {
    int entry = ids.find(id);
    return entry == NONE ? null : RecordVersion.timeOf(times[entry]);
  }

  int segment(int entry) {
    return segments[entry];
  }

  long position(int entry) {
    return positions[entry];
  }

  /** The entry that holds this one's original, which may be itself, or {@link #NONE}. */
  int original(int entry) {
    return originals[entry];
  }

  /**
   * Sets an entry's id, and lists the entry if it is that id's latest. Returns the entry that was
   * listed for the id before, or {@link #NONE}.
   */
  private int assignId(int entry, String id) {
    int other = ids.setId(entry, id);
    int before = other != NONE && listed.get(other) ? other : NONE;
    if (other == NONE || times[other] < times[entry]) {
      if (other != NONE) {
        listed.clear(other);
      }
      ids.makeLatest(entry);
      listed.set(entry);
    }
    return before;
  }

  /** If the record has not been read yet, an unlisted entry keeps it off the list. */
  private void resolve(RecordVersion version) {
    for (Collision each : separated.getOrDefault(version.id(), List.of())) {
      if (version.timeNanos() < each.newerNanos) {
        // The older record was resolved while it still had this id to itself.
        resolve(new RecordVersion(ids.id(each.older), version.timeNanos()));
      }
    }
    int entry = ids.find(version.id());
    if (entry == NONE) {
      entry = newEntry(version.timeNanos());
      ids.setId(entry, version.id());
      ids.makeLatest(entry);
    } else if (times[entry] <= version.timeNanos()) {
      times[entry] = version.timeNanos();
      listed.clear(entry);
    }
  }

  private int listedAs(RecordVersion version) {
    int entry = ids.find(version.id());
    return entry != NONE && listed.get(entry) && times[entry] == version.timeNanos() ? entry : NONE;
  }

  /** The listed entries that have one of these ids. */
  BitSet withIds(Set<String> wanted) {
    BitSet found = new BitSet();
    wanted.stream().mapToInt(ids::find).filter(entry -> entry != NONE).forEach(found::set);
    found.and(listed);
    return found;
  }

  /** Consecutive records usually have the same kind, which saves the map lookup. */
  private int numberOf(IndexedFields.Kind kind) {
    if (kinds.isEmpty() || !kinds.get(lastKind).equals(kind)) {
      lastKind = kindNumbers.computeIfAbsent(kind, _ -> kinds.size());
      if (lastKind == kinds.size()) {
        kinds.add(kind);
      }
    }
    return lastKind;
  }

  private int newEntry(long timeNanos) {
    if (size == times.length) {
      int capacity = size + size / 2 + 64;
      ids.grow(capacity);
      times = Arrays.copyOf(times, capacity);
      kindOf = Arrays.copyOf(kindOf, capacity);
      segments = Arrays.copyOf(segments, capacity);
      positions = Arrays.copyOf(positions, capacity);
      originals = Arrays.copyOf(originals, capacity);
      payloadHashes = Arrays.copyOf(payloadHashes, capacity);
    }
    times[size] = timeNanos;
    return size++;
  }
}
