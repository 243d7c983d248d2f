package dev.weir.engine.errors;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import dev.weir.api.report.RecentErrors;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.source.Meta;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The latest error records of each stage of a run, whatever their destination. They are kept in
 * memory, so a large one is truncated. Thread-safe.
 */
public final class RecentErrorBuffer implements RecentErrors {
  private static final int PER_STAGE = 100;
  static final int MAX_BYTES = 16 << 10;

  /** A step can make far more of a small payload. Objects take several times their text. */
  private static final int MAX_CURRENT_BYTES = 8 * MAX_BYTES;

  private final Map<String, Deque<Entry>> byStage = new HashMap<>();

  /** Truncates a stored record if it is too large, as {@link #add} would. */
  public static Entry entryOf(ErrorRecord record) {
    return entryOf(record, valueBytes(record));
  }

  /** True if a record has too much content to keep it in memory whole. */
  public static boolean isLarge(ErrorRecord record) {
    return isLarge(record, valueBytes(record));
  }

  private static boolean isLarge(ErrorRecord record, long payloadBytes) {
    Object current = record.current();
    return payloadBytes + bytesBesideValue(record) > MAX_BYTES
        || (current != null && RowBlock.estimateBytes(current) > MAX_CURRENT_BYTES);
  }

  private static Entry entryOf(ErrorRecord record, long payloadBytes) {
    boolean isLarge = isLarge(record, payloadBytes);
    return new Entry(isLarge ? truncate(record) : record, isLarge);
  }

  /**
   * @param payloadBytes the size of the payload's value, whether or not the record has it
   */
  public void add(ErrorRecord record, long payloadBytes) {
    Entry entry = entryOf(record, payloadBytes);
    synchronized (this) {
      Deque<Entry> entries = byStage.computeIfAbsent(record.stage(), _ -> new ArrayDeque<>());
      if (entries.size() == PER_STAGE) {
        entries.removeLast();
      }
      entries.addFirst(entry);
    }
  }

  @Override
  public synchronized List<Entry> of(String stage) {
    Deque<Entry> entries = byStage.get(stage);
    return entries == null ? List.of() : List.copyOf(entries);
  }

  @Override
  public synchronized List<Entry> newest() {
    return byStage.values().stream()
        .flatMap(Deque::stream)
        .sorted(Comparator.comparing((Entry entry) -> entry.record().time()).reversed())
        .limit(PER_STAGE)
        .toList();
  }

  private static long valueBytes(ErrorRecord record) {
    Original original = record.original();
    return original == null ? 0 : length(original.value());
  }

  private static long bytesBesideValue(ErrorRecord record) {
    Original original = record.original();
    long bytes = length(original == null ? record.key() : original.key());
    if (original != null && original.edit() != null) {
      bytes += length(original.edit().payload().value());
    }
    for (Meta.Header header : record.headers()) {
      bytes += header.name().length() + length(header.value());
    }
    return bytes;
  }

  private static ErrorRecord truncate(ErrorRecord record) {
    Original whole = record.original();
    Original start =
        whole == null
            ? null
            : new Original(
                start(whole.value()), start(whole.key()), whole.format(), whole.decoding());
    return record.withContent(List.of(), start, null);
  }

  private static byte @Nullable [] start(byte @Nullable [] bytes) {
    return bytes == null ? null : Arrays.copyOf(bytes, Math.min(bytes.length, MAX_BYTES));
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
