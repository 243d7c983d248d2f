package dev.weir.file;

import dev.weir.api.error.Errors;
import dev.weir.toolkit.source.ReadAhead;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that can be suspended in the middle of a call, as a framer must be at the end of a
 * growing file. The work has its own thread but runs only while its owner waits, so the two need no
 * locks.
 */
final class Coroutine {
  private final Semaphore resumed = new Semaphore(0);
  private final Semaphore suspended = new Semaphore(0);
  private final Thread thread;
  private @Nullable Throwable failure;

  /** An action that may block on I/O. */
  interface Work {
    void run() throws IOException;
  }

  Coroutine(String threadName, Work work) {
    thread = Thread.ofPlatform().name(threadName).daemon().unstarted(() -> run(work));
  }

  private void run(Work work) {
    try {
      await(resumed);
      work.run();
    } catch (Throwable e) {
      failure = e;
    }
    suspended.release();
  }

  /** Runs the work until it suspends or ends, and rethrows its failure. */
  void resume() throws IOException {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    resumed.release();
    await(suspended);
    if (failure != null) {
      if (failure instanceof IOException e) {
        throw e;
      }
      throw Errors.INTERNAL_FAILURE.wrap(failure);
    }
  }

  /** Called by the work. Returns at the next {@link #resume()}. */
  void suspend() throws InterruptedIOException {
    suspended.release();
    await(resumed);
  }

  void cancel() {
    thread.interrupt();
  }

  private static void await(Semaphore signal) throws InterruptedIOException {
    try {
      signal.acquire();
    } catch (InterruptedException _) {
      throw ReadAhead.stopped();
    }
  }
}
