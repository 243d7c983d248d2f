package dev.weir.replay;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.json.Json;
import dev.weir.toolkit.store.ErrorStore;
import dev.weir.toolkit.store.RowLog;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The logs in which a pipeline's error records and their resolutions are, and the index over them.
 * Thread-safe.
 */
final class Archive implements AutoCloseable {
  private final String pipeline;
  private final ErrorStore destination;
  private final List<RowLog> logs;
  private final RowLog resolutions;
  private final List<RowLog.Reader> readers;
  private final RowLog.Reader resolutionReader;
  private final BitSet damagedSegments = new BitSet();
  private Index index;
  private Damage damage = Damage.NONE;

  /**
   * @param stores the destination, and then where the records that it rejects go
   */
  Archive(String pipeline, List<ErrorStore> stores) {
    this.pipeline = pipeline;
    this.destination = stores.getFirst();
    this.logs = stores.stream().map(store -> store.records(StoredJson.INSTANCE)).toList();
    this.resolutions = destination.resolutions(StoredJson.INSTANCE);
    this.readers = logs.stream().map(RowLog::openReader).toList();
    this.resolutionReader = resolutions.openReader();
    this.index = new Index(pipeline);
  }

  /** The records that a filter chose at one moment. Later changes leave it as it is. */
  final class Selection {
    private final Index of;
    private final BitSet entries;
    private int sharedEntry = Index.NONE;
    private @Nullable ErrorRecord shared;

    private Selection(Index of, BitSet entries) {
      this.of = of;
      this.entries = entries;
    }

    int size() {
      return entries.cardinality();
    }

    /** A copy. */
    BitSet entries() {
      return (BitSet) entries.clone();
    }

    /** Those of the records that have one of these ids. */
    Selection only(Set<String> ids) {
      synchronized (Archive.this) {
        BitSet named = of.select(ErrorFilter.ALL.withIds(ids));
        named.and(entries);
        return new Selection(of, named);
      }
    }

    /** These and the listed records that have one of these ids. */
    Selection plus(Set<String> ids) {
      synchronized (Archive.this) {
        BitSet more = ids.isEmpty() ? new BitSet() : of.select(ErrorFilter.ALL.withIds(ids));
        more.or(entries);
        return new Selection(of, more);
      }
    }

    /** The listed records of these payloads, whether or not they are chosen. */
    Stream<ErrorRecord> ofPayloads(Set<String> payloadIds) {
      synchronized (Archive.this) {
        return read(of.candidatesFor(payloadIds).stream())
            .filter(record -> payloadIds.contains(record.payloadId()));
      }
    }

    /** The entry that counts for an id, whether or not it is chosen. */
    int entryOf(String id) {
      synchronized (Archive.this) {
        return of.entryOf(id);
      }
    }

    List<Index.Tally> tally() {
      synchronized (Archive.this) {
        return List.copyOf(of.tally(entries));
      }
    }

    List<int[]> unfinishedBatches() {
      synchronized (Archive.this) {
        return of.unfinishedBatches();
      }
    }

    Version version(int entry) {
      synchronized (Archive.this) {
        return of.version(entry);
      }
    }

    /** As {@link Index#latestOf}, whether or not the id is chosen. */
    @Nullable Instant latestOf(String id) {
      synchronized (Archive.this) {
        return of.latestOf(id);
      }
    }

    /** The records with their originals, less those that are damaged or since deleted. */
    Stream<ErrorRecord> read(IntStream wanted) {
      return wanted.boxed().flatMap(entry -> Stream.ofNullable(read(entry)));
    }

    @Nullable ErrorRecord read(int entry) {
      synchronized (Archive.this) {
        int holder = of.original(entry);
        if (holder != sharedEntry) {
          // Its original may be large.
          shared = null;
          sharedEntry = Index.NONE;
        }
        ErrorRecord record = readAlone(entry);
        if (record == null || holder == Index.NONE) {
          return record;
        }
        if (holder != sharedEntry) {
          shared = holder == entry ? record : readAlone(holder);
          sharedEntry = holder;
        }
        return record.sharingOriginalOf(shared);
      }
    }

    private @Nullable ErrorRecord readAlone(int entry) {
      int segment = of.segment(entry);
      RowLog.Reader reader = readers.get(segment % readers.size());
      try {
        Row row = reader.read(segment / readers.size(), of.position(entry));
        return row == null ? null : ErrorRows.fromRow(row).withId(of.version(entry).id());
      } catch (WeirException e) {
        // The index reads only the start of each record.
        requireDamage(e);
        if (of.unlist(entry) && of.equals(index)) {
          damagedSegments.set(segment);
          damage = damage.plus(() -> reader.describe(segment / readers.size(), of.position(entry)));
        }
        return null;
      }
    }
  }

  /** Reads what has been stored since the last call, and then chooses. */
  synchronized Selection select(ErrorFilter filter) {
    catchUp();
    return new Selection(index, index.select(filter));
  }

  /** What has been found so far. */
  synchronized Damage damage() {
    return damage;
  }

  /** Frees the space of what is resolved. Nobody may append meanwhile. */
  synchronized void deleteResolved() {
    catchUp();
    BitSet needed = index.neededSegments();
    needed.or(damagedSegments);
    for (int i = 0; i < readers.size(); i++) {
      int log = i;
      readers.get(log).deleteSegments(segment -> needed.get(segment * readers.size() + log));
    }
  }

  /** Takes the destination's lock, so only a later selection is safe to act on. */
  ArchiveWriter openWriter(SinkContext context) {
    return new ArchiveWriter(
        logs.stream().map(RowLog::sink).toList(),
        resolutions.sink(),
        context,
        destination.lock(pipeline));
  }

  @Override
  public synchronized void close() {
    readers.forEach(RowLog.Reader::close);
    resolutionReader.close();
  }

  private void catchUp() {
    while (!readNew()) {
      readers.forEach(RowLog.Reader::rewind);
      resolutionReader.rewind();
      index = new Index(pipeline);
      damage = Damage.NONE;
      damagedSegments.clear();
    }
  }

  private boolean readNew() {
    try (Indexer indexer = new Indexer(index)) {
      for (int i = 0; i < readers.size(); i++) {
        int log = i;
        RowLog.Visitor adding =
            (segment, position, json) -> {
              int number = segment * readers.size() + log;
              if (!tryRead(
                  readers.get(log),
                  segment,
                  position,
                  () -> indexer.add(number, position, Head.parse(json)))) {
                damagedSegments.set(number);
              }
            };
        if (!readers.get(log).readNew(adding)) {
          return false;
        }
      }
    }
    Selection none = new Selection(index, new BitSet());
    index.separateCollisions(entry -> contentsOf(none.read(entry)));
    return resolutionReader.readNew(
        (segment, position, json) ->
            tryRead(
                resolutionReader,
                segment,
                position,
                () -> index.apply(Resolution.fromRow(StoredJson.INSTANCE.parse(json)))));
  }

  /** A digest of the record's payload, or of its current value if that is all that it has. */
  private static String contentsOf(@Nullable ErrorRecord record) {
    if (record == null) {
      return "unreadable";
    }
    ErrorRecord.Original original = record.original();
    Instant timestamp = record.position().timestamp();
    return original == null
        ? ErrorIds.digest(timestamp, Json.text(record.current()))
        : ErrorIds.digest(timestamp, original.key(), original.value());
  }

  /** Returns false, having noted it, if the row is damaged. */
  private boolean tryRead(RowLog.Reader reader, int segment, long position, Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (WeirException e) {
      requireDamage(e);
      damage = damage.plus(() -> reader.describe(segment, position));
      return false;
    }
  }

  /** An outage, or a row of a later version, is no reason to go on without the row. */
  private static void requireDamage(WeirException failure) {
    if (!failure.descriptor().equals(Errors.STATE_CORRUPTED)) {
      throw failure;
    }
  }
}
