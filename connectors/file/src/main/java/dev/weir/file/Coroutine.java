package dev.weir.file;

import dev.weir.api.error.Errors;
import dev.weir.toolkit.source.ReadAhead;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Work that can pause in the middle of a call, as a framer must at the end of a growing file. It
 * has a thread for its stack, but runs only while its owner waits, so the two need no locks.
 */
final class Coroutine {
  private final Semaphore resumed = new Semaphore(0);
  private final Semaphore paused = new Semaphore(0);
  private final Thread thread;
  private @Nullable Throwable failure;

  /** Something that reads or hands over, and may block. */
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
    paused.release();
  }

  /** Lets the work run until it pauses or ends, and throws what it has thrown. */
  void resume() throws IOException {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    resumed.release();
    await(paused);
    if (failure != null) {
      if (failure instanceof IOException e) {
        throw e;
      }
      throw Errors.INTERNAL_FAILURE.wrap(failure);
    }
  }

  /** Called by the work. Returns at its next turn. */
  void pause() throws InterruptedIOException {
    paused.release();
    await(resumed);
  }

  void abandon() {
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
