package dev.weir.toolkit.request;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import org.jspecify.annotations.Nullable;

/** One payload of a request. It gets its position when a worker takes the request. */
public abstract class RequestPayload implements Payload {
  private @Nullable Lane lane;
  private long offset;

  @Override
  public final Lane lane() {
    return requireNonNull(lane, "No worker has taken the request");
  }

  @Override
  public final long offset() {
    return offset;
  }

  final void place(Lane taken, long position) {
    lane = taken;
    offset = position;
  }
}
