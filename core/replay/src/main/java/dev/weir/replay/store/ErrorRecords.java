package dev.weir.replay.store;

import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tests and compares the payloads of error records. */
public final class ErrorRecords {
  private ErrorRecords() {}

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
        && haveSamePayload(one.asEdited(), other.asEdited())
        && requireNonNull(one.original())
            .format()
            .equals(requireNonNull(other.original()).format());
  }

  private static Object[] headersOf(ErrorRecord record) {
    return record.headers().stream()
        .map(header -> new @Nullable Object[] {header.name(), header.value()})
        .toArray();
  }
}
