package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.hasPayload;
import static dev.weir.replay.store.ErrorRecords.haveSamePayload;
import static dev.weir.replay.store.ErrorRecords.sendsPayload;
import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import dev.weir.engine.errors.ValueTypes;
import dev.weir.json.Json;
import dev.weir.toolkit.text.ValueJson;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies a user's edit to a stored record. The original is never changed: an edited payload is
 * stored beside it, and an edited current value is marked as edited.
 */
final class Edits {
  private Edits() {}

  /**
   * Returns the stored record with the changes that the user made in {@code given}. Returns null if
   * the user edited the current value of an earlier failure, which may not fit the stage at which
   * the record now fails.
   */
  static @Nullable ErrorRecord apply(ErrorRecord stored, ErrorRecord given) {
    boolean currentDiffers = !Json.text(given.current()).equals(Json.text(stored.current()));
    if (hasPayload(stored) && given.original() != null) {
      if (!haveSamePayload(stored, given)) {
        return withPayload(stored, given);
      }
      boolean editDiffers = !haveSamePayload(stored.asEdited(), given.asEdited());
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
    boolean isUndone = haveSamePayload(stored, stored.withContent(given.headers(), payload, null));
    ErrorRecord.Edit edit = isUndone ? null : new ErrorRecord.Edit(given.headers(), payload);
    return stored.withOriginal(original.withEdit(edit)).withCurrentEdited(false);
  }

  /** Removes the line breaks that a text editor has added around a record of a file. */
  private static byte[] withoutAddedBreaks(byte[] original, byte[] edited) {
    int from = 0;
    while (from < edited.length && isBreak(edited[from])) {
      from++;
    }
    // Line breaks at the end of the original belong to its last value, and stay.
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
      // The record has no original, so keep the value that the edit replaces as one.
      byte[] value = ValueJson.bytes(stored.current());
      original =
          new Original(value, stored.key(), Original.CURRENT, Map.of("stage", stored.stage()));
    }
    return stored
        .withContent(hasPayload(stored) ? stored.headers() : given.headers(), original, current)
        .withCurrentEdited(original != null);
  }
}
