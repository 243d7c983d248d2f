package dev.weir.replay;

import dev.weir.api.type.Row;
import java.util.List;

/**
 * The lines of error files, or the messages of an error topic, that cannot be read. Queries and
 * replays skip them, and a purge keeps their files.
 *
 * @param places where the first ten are, each as {@code FILE:LINE} or {@code
 *     TOPIC/PARTITION@OFFSET}
 */
public record DamagedRecords(long count, List<String> places) {

  /** The form that the REST API returns. */
  public Row toRow() {
    return Row.of("count", count, "places", places);
  }
}
