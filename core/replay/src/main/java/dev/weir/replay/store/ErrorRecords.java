package dev.weir.replay.store;

import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies and compares error records. */
public final class ErrorRecords {
  private ErrorRecords() {}

  /** The record with its stored edit, if it has one, in place of its original. */
  public static ErrorRecord asEdited(ErrorRecord record) {
    ErrorRecord.Edit edit = record.original() == null ? null : record.original().edit();
    return edit == null
        ? record
        : record.withContent(edit.headers(), edit.payload(), record.current());
  }

  public static ErrorRecord withOriginal(ErrorRecord record, @Nullable Original original) {
    return record.withContent(record.headers(), original, record.current());
  }

  public static ErrorRecord withIds(ErrorRecord record, String id, String payloadId) {
    return copy(record, id, payloadId, record.time(), record.currentEdited());
  }

  public static ErrorRecord withTime(ErrorRecord record, Instant time) {
    return copy(record, record.id(), record.payloadId(), time, record.currentEdited());
  }

  public static ErrorRecord withCurrentEdited(ErrorRecord record, boolean currentEdited) {
    return copy(record, record.id(), record.payloadId(), record.time(), currentEdited);
  }

  /** True if the original is a payload, and not a current value that an edit replaced. */
  public static boolean hasPayload(ErrorRecord record) {
    return record.original() != null && !record.original().format().equals(Original.CURRENT);
  }

  /** True if a replay decodes the record's payload. Otherwise it sends the current value. */
  public static boolean sendsPayload(ErrorRecord record) {
    return hasPayload(record) && !record.currentEdited();
  }

  /** True if both records have the same original and headers. Their edits are ignored. */
  public static boolean haveSamePayload(ErrorRecord one, ErrorRecord other) {
    Original first = one.original();
    Original second = other.original();
    return first != null
        && second != null
        && one.payloadId().equals(other.payloadId())
        && Arrays.equals(first.value(), second.value())
        && Arrays.equals(first.key(), second.key())
        && first.decoding().equals(second.decoding())
        && Arrays.deepEquals(headersOf(one), headersOf(other));
  }

  /** True if original and edit are the same, so that one stored copy serves both. */
  static boolean shareOriginal(ErrorRecord one, ErrorRecord other) {
    return haveSamePayload(one, other)
        && haveSamePayload(asEdited(one), asEdited(other))
        && requireNonNull(one.original())
            .format()
            .equals(requireNonNull(other.original()).format());
  }

  private static Object[] headersOf(ErrorRecord record) {
    return record.headers().stream()
        .map(header -> new @Nullable Object[] {header.name(), header.value()})
        .toArray();
  }

  private static ErrorRecord copy(
      ErrorRecord record, String id, String payloadId, Instant time, boolean currentEdited) {
    return new ErrorRecord(
        id,
        payloadId,
        record.pipeline(),
        record.pipelineHash(),
        time,
        record.stage(),
        record.sink(),
        record.code(),
        record.explanation(),
        record.field(),
        record.position(),
        record.child(),
        record.lineage(),
        record.replays(),
        record.headers(),
        record.original(),
        record.current(),
        currentEdited,
        record.key(),
        record.javaChain());
  }
}
