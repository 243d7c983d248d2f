package dev.weir.file;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The share of every worker but the first, which reads everything so as to keep its order. */
final class IdleReader implements SourceReader {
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

  @Override
  public void close() {}
}
