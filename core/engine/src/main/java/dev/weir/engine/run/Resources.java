package dev.weir.engine.run;

import dev.weir.api.error.Errors;
import java.lang.System.Logger.Level;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The connections that a run closes at its end. One that opens after that is closed at once. */
public final class Resources {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Queue<AutoCloseable> open = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  public <T extends AutoCloseable> T add(T resource) {
    open.add(resource);
    if (closed) {
      closeAll();
    }
    return resource;
  }

  public void closeAll() {
    closed = true;
    for (AutoCloseable resource = open.poll(); resource != null; resource = open.poll()) {
      close(resource);
    }
  }

  /** Closes a resource that holds no undelivered data. A failure to close it is only logged. */
  public static void close(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Throwable e) {
      LOG.log(Level.DEBUG, () -> "Closing failed: " + Errors.INTERNAL_FAILURE.wrap(e).getMessage());
    }
  }
}
