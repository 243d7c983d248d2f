package dev.weir.replay;

import dev.weir.api.type.Row;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The lines of error files, or the messages of an error topic, that cannot be read. They are passed
 * over, and a purge keeps their files.
 *
 * @param places where the first ten are, each as {@code FILE:LINE} or {@code
 *     TOPIC/PARTITION@OFFSET}
 */
public record Damage(long count, List<String> places) {
  static final Damage NONE = new Damage(0, List.of());

  private static final int MAX_PLACES = 10;

  /** The damage as scripts and the API show it. */
  public Row toRow() {
    return Row.of("count", count, "places", places);
  }

  Damage plus(Supplier<String> place) {
    return new Damage(
        count + 1,
        count < MAX_PLACES
            ? Stream.concat(places.stream(), Stream.of(place.get())).toList()
            : places);
  }
}
