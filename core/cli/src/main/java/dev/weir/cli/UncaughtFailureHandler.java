package dev.weir.cli;

import dev.weir.api.error.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Reports what a thread has died of. The default handler prints a stack trace, whose messages may
 * quote records.
 */
final class UncaughtFailureHandler implements Thread.UncaughtExceptionHandler {
  private static final int RESERVE_BYTES = 512 << 10;

  private final Terminal terminal;
  private final int exitCode = Errors.MEMORY_EXHAUSTED.projection().exitCode();

  @SuppressWarnings("UnusedVariable") // Let go to make room for the report.
  private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

  UncaughtFailureHandler(Terminal terminal) {
    this.terminal = terminal;
    // Resolving a class for the first time takes memory, so the handler's first test must not.
    var _ = OutOfMemoryError.class;
  }

  /**
   * With a heap that stays full, a run can neither fail nor drain, and would hang. So the process
   * ends as in a crash, which loses nothing.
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
