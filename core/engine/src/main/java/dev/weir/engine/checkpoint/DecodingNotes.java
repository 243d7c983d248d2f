package dev.weir.engine.checkpoint;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Remembers what the format needs to decode each payload of a batch again, such as a CSV header. An
 * error record stores these notes with its payload.
 */
public final class DecodingNotes {
  private final NavigableMap<Integer, Map<String, String>> byFirstPayload = new TreeMap<>();

  /** Sets the notes of this payload and all later ones. */
  public void setFrom(int payload, Map<String, String> notes) {
    byFirstPayload.put(payload, notes);
  }

  public Map<String, String> of(int payload) {
    var entry = byFirstPayload.floorEntry(payload);
    return entry == null ? Map.of() : entry.getValue();
  }
}
