package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.Objects;

/** Limits the retries of failures that have no specific code. All readers share it. */
final class UnexplainedFailures {
  private static final int MAX_RETRIES_PER_WORKER = 5;
  private static final long FORGOTTEN_AFTER_NANOS = Duration.ofMinutes(5).toNanos();

  private final int maxRetries;
  private int count;
  private long lastNanos;

  UnexplainedFailures(int workers) {
    maxRetries = MAX_RETRIES_PER_WORKER * workers;
  }

  /** Returns the failure, or a fatal one in its place once the retries are used up. */
  synchronized WeirException escalateIfRepeated(WeirException failure, long nowNanos) {
    if (!failure.descriptor().equals(KafkaErrors.CLIENT_FAILED)) {
      return failure;
    }
    count = nowNanos - lastNanos > FORGOTTEN_AFTER_NANOS ? 1 : count + 1;
    lastNanos = nowNanos;
    return count <= maxRetries
        ? failure
        : KafkaErrors.CLIENT_KEEPS_FAILING
            .causedBy(Objects.requireNonNullElse(failure.getCause(), failure))
            .with(ErrorField.SERVER, failure.field(ErrorField.SERVER));
  }
}
