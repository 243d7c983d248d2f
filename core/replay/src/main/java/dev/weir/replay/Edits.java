package dev.weir.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import dev.weir.engine.errors.ValueTypes;
import dev.weir.json.Json;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts an edit into its stored record. The original stays as the source gave it: an edited payload
 * goes beside it, and an edited current value is marked as such.
 */
final class Edits {
  private Edits() {}

  /** Whether a replay decodes the record's payload. Otherwise it goes on from the current value. */
  static boolean sendsPayload(ErrorRecord record) {
    return hasPayload(record) && !record.currentEdited();
  }

  /**
   * The stored record with what the user has changed in {@code given}. Null if that is the current
   * value of an earlier failure, which may not fit the stage at which the record now is.
   */
  static @Nullable ErrorRecord apply(ErrorRecord stored, ErrorRecord given) {
    boolean currentDiffers = !Json.text(given.current()).equals(Json.text(stored.current()));
    if (hasPayload(stored) && given.original() != null) {
      if (!haveOnePayload(stored, given)) {
        return withPayload(stored, given);
      }
      boolean editDiffers = !haveOnePayload(stored.asEdited(), given.asEdited());
      if (editDiffers && (given.original().edit() != null || !currentDiffers)) {
        return withPayload(stored, given.asEdited());
      }
      if (!currentDiffers) {
        return stored.withCurrentEdited(stored.currentEdited() && given.currentEdited());
      }
    }
    boolean fitsStage =
        given.time().equals(stored.time())
            || (!sendsPayload(stored) && given.stage().equals(stored.stage()));
    return fitsStage ? withCurrent(stored, given) : null;
  }

  /** Whether two records have the same original, with the same headers. Edits do not count. */
  static boolean haveOnePayload(ErrorRecord one, ErrorRecord other) {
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

  /** Whether one copy of the original, with its edit, serves both records. */
  static boolean shareOriginal(ErrorRecord one, ErrorRecord other) {
    return haveOnePayload(one, other)
        && haveOnePayload(one.asEdited(), other.asEdited())
        && requireNonNull(one.original())
            .format()
            .equals(requireNonNull(other.original()).format());
  }

  /** Whether its original is a payload, and not an earlier current value. */
  static boolean hasPayload(ErrorRecord record) {
    return record.original() != null && !record.original().format().equals(Original.CURRENT);
  }

  private static ErrorRecord withPayload(ErrorRecord stored, ErrorRecord given) {
    Original original = requireNonNull(stored.original());
    Original wanted = requireNonNull(given.original());
    byte[] value = wanted.value();
    Map<String, String> notes = new HashMap<>(wanted.decoding());
    if (!Arrays.equals(value, original.value())) {
      notes.remove(Original.INCOMPLETE);
      if (stored.position().line() > 0 && value != null && original.value() != null) {
        value = withoutAddedBreaks(original.value(), value);
      }
    }
    Original payload = new Original(value, wanted.key(), wanted.format(), notes);
    boolean isUndone = haveOnePayload(stored, stored.withContent(given.headers(), payload, null));
    return stored
        .withOriginal(
            original.withEdit(isUndone ? null : new ErrorRecord.Edit(given.headers(), payload)))
        .withCurrentEdited(false);
  }

  /** The line breaks around a record of a file are no part of it, but editors add them. */
  private static byte[] withoutAddedBreaks(byte[] original, byte[] edited) {
    int from = 0;
    while (from < edited.length && isBreak(edited[from])) {
      from++;
    }
    // Those that the original ends with are in its last value.
    int added = Math.max(0, finalBreaks(edited) - finalBreaks(original));
    return Arrays.copyOfRange(edited, from, Math.max(from, edited.length - added));
  }

  private static int finalBreaks(byte[] text) {
    int count = 0;
    while (count < text.length && isBreak(text[text.length - 1 - count])) {
      count++;
    }
    return count;
  }

  private static boolean isBreak(byte character) {
    return character == '\n' || character == '\r';
  }

  private static ErrorRecord withCurrent(ErrorRecord stored, ErrorRecord given) {
    Object current = ValueTypes.retype(given.current(), stored.current());
    Original original = stored.original();
    if (original == null && !Json.text(current).equals(Json.text(stored.current()))) {
      // The value that the edit replaces is all that there is of the record.
      byte[] value = Json.text(stored.current()).getBytes(UTF_8);
      original =
          new Original(value, stored.key(), Original.CURRENT, Map.of("stage", stored.stage()));
    }
    return stored
        .withContent(hasPayload(stored) ? stored.headers() : given.headers(), original, current)
        .withCurrentEdited(original != null);
  }

  private static Object[] headersOf(ErrorRecord record) {
    return record.headers().stream()
        .map(header -> new @Nullable Object[] {header.name(), header.value()})
        .toArray();
  }
}
