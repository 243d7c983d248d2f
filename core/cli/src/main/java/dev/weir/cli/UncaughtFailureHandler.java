package dev.weir.cli;

import dev.weir.api.error.Errors;
import org.jspecify.annotations.Nullable;

/** Reports an uncaught exception without its stack trace, which may quote records. */
final class UncaughtFailureHandler implements Thread.UncaughtExceptionHandler {
  private static final int RESERVE_BYTES = 512 << 10;

  private final Terminal terminal;
  private final int exitCode = Errors.MEMORY_EXHAUSTED.projection().exitCode();

  @SuppressWarnings("UnusedVariable") // Released to make room for the report.
  private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  UncaughtFailureHandler(Terminal terminal) {
    this.terminal = terminal;
    // Resolve the class now, since that takes memory which the handler may not have.
    var _ = OutOfMemoryError.class;
  }

  /**
   * Halts the JVM if it is out of memory: with a full heap, a run could neither fail nor drain, and
   * would hang. Like any crash, this loses no data.
   */
  @Override
  public synchronized void uncaughtException(Thread thread, Throwable thrown) {
    if (!(thrown instanceof OutOfMemoryError)) {
      terminal.fail(Errors.INTERNAL_FAILURE.wrap(thrown), false);
      return;
    }
    reserve = null;
    try {
      terminal.fail(Errors.MEMORY_EXHAUSTED.causedBy(thrown), false);
    } finally {
      Runtime.getRuntime().halt(exitCode);
    }
  }
}
