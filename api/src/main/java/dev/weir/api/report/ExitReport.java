package dev.weir.api.report;

import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param failure why the exit code is not 0
 * @param errorDestination describes where the error records are stored
 */
public record ExitReport(
    String pipeline,
    Status status,
    @Nullable WeirException failure,
    Counts counts,
    String errorDestination,
    Duration elapsed) {

  /** The report of a run that failed before it began. */
  public static ExitReport neverStarted(String pipeline, WeirException failure) {
    return new ExitReport(pipeline, Status.FAILED, failure, Counts.ZERO, "", Duration.ZERO);
  }

  public int exitCode() {
    return failure == null ? 0 : failure.descriptor().projection().exitCode();
  }

  /** A summary that is safe to print: it holds no secrets and no record's contents. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    text.append(
        String.format(
            Locale.ROOT,
            "%s %s after %.1f s: %s",
            pipeline,
            status,
            elapsed.toMillis() / 1e3,
            counts));
    if (counts.errors() > 0) {
      text.append("\nError records: ").append(errorDestination);
    }
    if (failure != null) {
      text.append("\nExit code ").append(exitCode()).append(": ").append(failure.code());
    }
    return text.toString();
  }
}
