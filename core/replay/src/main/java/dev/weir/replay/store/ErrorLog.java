package dev.weir.replay.store;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.file.FileSink;
import dev.weir.json.Json;
import dev.weir.replay.DamagedRecords;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorGroup;
import dev.weir.replay.ErrorPage;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayErrors;
import dev.weir.toolkit.store.ErrorStore;
import dev.weir.toolkit.store.RowLog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The logs of a pipeline's error records and resolutions, and their index. Thread-safe. */
public final class ErrorLog implements AutoCloseable {
  private static final DamagedRecords NO_DAMAGE = new DamagedRecords(0, List.of());
  private static final int MAX_DAMAGED_PLACES = 10;

  private final String pipeline;
  private final ErrorStore destination;
  private final List<RowLog> logs;
  private final RowLog resolutions;
  private final List<RowLog.Reader> readers;
  private final RowLog.Reader resolutionReader;

  private final BitSet damagedSegments = new BitSet();

  private ErrorIndex index;
  private DamagedRecords damage = NO_DAMAGE;

  /** {@code destinations} are the error destination and then its fallback files. */
  public ErrorLog(String pipeline, List<Sink> destinations) {
    List<ErrorStore> stores = destinations.stream().map(ErrorLog::storeOf).toList();
    this.pipeline = pipeline;
    this.destination = stores.getFirst();
    this.logs = stores.stream().map(store -> store.records(StoredJson.INSTANCE)).toList();
    this.resolutions = destination.resolutions(StoredJson.INSTANCE);
    this.readers = logs.stream().map(RowLog::openReader).toList();
    this.resolutionReader = resolutions.openReader();
    this.index = new ErrorIndex(pipeline);
  }

  /** The sink that writes to a destination in the form that this class reads back. */
  public static Sink sinkOf(Sink destination) {
    return destination instanceof ErrorStore store
        ? store.records(StoredJson.INSTANCE).sink()
        : destination;
  }

  /** The records that matched a filter at one moment. */
  public final class Selection {
    private final ErrorIndex index;
    private final BitSet entries;
    private int cachedEntry = ErrorIndex.NONE;
    private @Nullable ErrorRecord cachedHolder;

    private Selection(ErrorIndex index, BitSet entries) {
      this.index = index;
      this.entries = entries;
    }

    public int size() {
      return entries.cardinality();
    }

    /** The index entries of the selected records, in the order in which they were stored. */
    public IntStream entries() {
      return entries.stream();
    }

    public Stream<ErrorRecord> records() {
      return read(entries());
    }

    public ErrorPage page(
        ErrorPage.Order order, long offset, int size, UnaryOperator<ErrorRecord> truncate) {
      IntStream ordered =
          order == ErrorPage.Order.OLDEST_FIRST
              ? entries()
              : IntStream.iterate(
                  entries.length() - 1, at -> at >= 0, at -> entries.previousSetBit(at - 1));
      return new ErrorPage(size(), read(ordered.skip(offset).limit(size)).map(truncate).toList());
    }

    public ErrorSummary summary() {
      List<ErrorGroup> groups =
          locked(() -> index.tally(entries)).stream()
              .sorted(Comparator.comparingLong(tally -> -tally.count))
              .limit(ErrorSummary.MAX_GROUPS)
              .flatMap(tally -> Stream.ofNullable(read(tally.latest)).map(tally::toGroup))
              .toList();
      return new ErrorSummary(size(), groups);
    }

    /** The selected records that have one of these ids. */
    public Selection only(Set<String> ids) {
      BitSet named = locked(() -> index.withIds(ids));
      named.and(entries);
      return new Selection(index, named);
    }

    /** The selected records, and the listed records that have one of these ids. */
    public Selection plus(Set<String> ids) {
      BitSet more = locked(() -> index.withIds(ids));
      more.or(entries);
      return new Selection(index, more);
    }

    /** The listed records of these payloads, including those that are not selected. */
    public Stream<ErrorRecord> ofPayloads(Set<String> payloadIds) {
      return read(locked(() -> index.candidatesFor(payloadIds)).stream())
          .filter(record -> payloadIds.contains(record.payloadId()));
    }

    /** The entry of an id's latest failure, even if it is not selected. */
    public int entryOf(String id) {
      return locked(() -> index.entryOf(id));
    }

    public List<int[]> unfinishedBatches() {
      return locked(index::unfinishedBatches);
    }

    public RecordVersion version(int entry) {
      return locked(() -> index.version(entry));
    }

    /** The time of an id's latest failure, even a resolved one, or null. */
    public @Nullable Instant latestOf(String id) {
      return locked(() -> index.latestOf(id));
    }

    /** Reads records with their originals, and skips the damaged and deleted ones. */
    private Stream<ErrorRecord> read(IntStream wanted) {
      return wanted.boxed().flatMap(entry -> Stream.ofNullable(read(entry)));
    }

    public @Nullable ErrorRecord read(int entry) {
      synchronized (ErrorLog.this) {
        int holder = index.original(entry);
        if (holder != cachedEntry) {
          // Drop the cached original before reading the next, since both may be large.
          cachedHolder = null;
          cachedEntry = ErrorIndex.NONE;
        }
        ErrorRecord record = readAlone(entry);
        if (record == null || holder == ErrorIndex.NONE) {
          return record;
        }
        if (holder != cachedEntry) {
          cachedHolder = holder == entry ? record : readAlone(holder);
          cachedEntry = holder;
        }
        return record.sharingOriginalOf(cachedHolder);
      }
    }

    private @Nullable ErrorRecord readAlone(int entry) {
      int segment = index.segment(entry);
      RowLog.Reader reader = readers.get(segment % readers.size());
      try {
        Row row = reader.read(segment / readers.size(), index.position(entry));
        // The index gives the older record of an id collision a new id.
        return row == null ? null : ErrorRows.fromRow(row).withId(index.version(entry).id());
      } catch (WeirException e) {
        // The index parses only the start of each record, so damage may show only now.
        requireDamage(e);
        if (index.unlist(entry) && index.equals(ErrorLog.this.index)) {
          damagedSegments.set(segment);
          noteDamage(reader, segment / readers.size(), index.position(entry));
        }
        return null;
      }
    }
  }

  /** Indexes what has been stored since the last call, and then applies the filter. */
  public synchronized Selection select(ErrorFilter filter) {
    catchUp();
    return new Selection(index, index.select(filter));
  }

  /** The damaged rows that have been found so far. */
  public synchronized DamagedRecords damage() {
    return damage;
  }

  /** Deletes the segments whose records are all resolved. No one may append meanwhile. */
  public synchronized void deleteResolved() {
    catchUp();
    BitSet needed = index.neededSegments();
    needed.or(damagedSegments);
    for (int i = 0; i < readers.size(); i++) {
      int log = i;
      readers.get(log).deleteSegments(segment -> needed.get(numberOf(log, segment)));
    }
  }

  /** Takes the destination's lock. Act only on a selection that is made after this call. */
  public ErrorLogWriter openWriter(SinkContext context) {
    return new ErrorLogWriter(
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

  private synchronized <T extends @Nullable Object> T locked(Supplier<T> query) {
    return query.get();
  }

  private void catchUp() {
    while (!readNew()) {
      readers.forEach(RowLog.Reader::rewind);
      resolutionReader.rewind();
      index = new ErrorIndex(pipeline);
      damage = NO_DAMAGE;
      damagedSegments.clear();
    }
  }

  /** Returns false if rows that were indexed earlier are gone. */
  private boolean readNew() {
    try (BackgroundIndexer indexer = new BackgroundIndexer(index)) {
      for (int i = 0; i < readers.size(); i++) {
        int log = i;
        RowLog.Visitor adding =
            (segment, at, json) ->
                indexer.add(numberOf(log, segment), at, IndexedFields.parse(json));
        if (!readNew(readers.get(log), adding, bad -> damagedSegments.set(numberOf(log, bad)))) {
          return false;
        }
      }
    }
    Selection none = new Selection(index, new BitSet());
    index.separateCollisions(entry -> contentsOf(none.read(entry)));
    RowLog.Visitor applying =
        (_, _, json) -> index.apply(Resolution.fromRow(StoredJson.INSTANCE.parse(json)));
    return readNew(resolutionReader, applying, _ -> {});
  }

  /** Counts each damaged row, and passes its segment to {@code onDamage}. */
  private boolean readNew(RowLog.Reader reader, RowLog.Visitor visitor, IntConsumer onDamage) {
    return reader.readNew(
        (segment, position, json) -> {
          try {
            visitor.visit(segment, position, json);
          } catch (WeirException e) {
            requireDamage(e);
            noteDamage(reader, segment, position);
            onDamage.accept(segment);
          }
        });
  }

  /** The index's number for a segment of one of the logs. */
  private int numberOf(int log, int segment) {
    return segment * readers.size() + log;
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

  private void noteDamage(RowLog.Reader reader, int segment, long position) {
    List<String> places = new ArrayList<>(damage.places());
    if (places.size() < MAX_DAMAGED_PLACES) {
      places.add(reader.describe(segment, position));
    }
    damage = new DamagedRecords(damage.count() + 1, List.copyOf(places));
  }

  /** Only a corrupt row may be skipped. An outage, or a row of a later version, is rethrown. */
  private static void requireDamage(WeirException failure) {
    if (!failure.descriptor().equals(Errors.STATE_CORRUPTED)) {
      throw failure;
    }
  }

  private static ErrorStore storeOf(Sink destination) {
    return switch (destination) {
      case ErrorStore store -> store;
      case FileSink files -> new FileErrorStore(files);
      default ->
          throw ReplayErrors.NOT_READABLE.because("the records go to " + destination.description());
    };
  }
}
