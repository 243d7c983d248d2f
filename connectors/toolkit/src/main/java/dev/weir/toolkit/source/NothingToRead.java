package dev.weir.toolkit.source;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The reader of a worker that is assigned no lane. */
public final class NothingToRead implements SourceReader {
  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    return null;
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    return true;
  }

  @Override
  public boolean isExhausted() {
    return true;
  }
}
