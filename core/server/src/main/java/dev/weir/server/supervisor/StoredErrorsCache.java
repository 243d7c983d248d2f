package dev.weir.server.supervisor;

import dev.weir.ErrorFiles;
import dev.weir.api.error.WeirException;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.StoredErrors;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a pipeline's stored errors open, since opening reads them all. They are reopened for each
 * version of the file, because a replay runs that version. The old instance is closed when its last
 * user finishes. Thread-safe.
 */
public final class StoredErrorsCache {
  private final ManagedPipeline pipeline;
  private @Nullable Open current;
  private volatile @Nullable Long count;
  private volatile boolean hasBeenAsked;

  /** {@code users} is a reference count, which includes the cache itself. */
  private record Open(PipelineVersion definition, StoredErrors errors, AtomicInteger users) {}

  StoredErrorsCache(ManagedPipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** The count at the last background indexing. Null unless the files are indexed. */
  public @Nullable Long count() {
    hasBeenAsked = true;
    return count;
  }

  /** True once a client has asked for the count or for the records. */
  boolean hasBeenAsked() {
    return hasBeenAsked;
  }

  public <T> T use(Function<StoredErrors, T> action) {
    hasBeenAsked = true;
    Open open = acquire(pipeline.definition());
    try {
      return action.apply(open.errors);
    } finally {
      release(open);
    }
  }

  /**
   * Updates the index of the error files, so that no request has to wait for it. The index is about
   * a tenth of their size, so files larger than {@code maxBytes} are indexed only on request.
   */
  void index(long maxBytes) {
    try {
      Optional<ErrorFiles> files = pipeline.definition().pipeline().file().errorFiles();
      boolean fits = files.isPresent() && files.get().sizeInBytes() <= maxBytes;
      count = fits ? use(errors -> errors.count(ErrorFilter.ALL)) : null;
    } catch (WeirException _) {
      // A request for the records will hit the same failure, and report it.
      count = null;
    }
  }

  synchronized void clear() {
    Open old = current;
    current = null;
    if (old != null) {
      release(old);
    }
  }

  private synchronized Open acquire(PipelineVersion definition) {
    Open open = current;
    if (open == null || !open.definition.isSameAs(definition)) {
      clear();
      StoredErrors errors = pipeline.newPipeline(definition).storedErrors();
      open = new Open(definition, errors, new AtomicInteger(1));
      current = open;
    }
    open.users.incrementAndGet();
    return open;
  }

  private synchronized void release(Open open) {
    if (open.users.decrementAndGet() == 0) {
      open.errors.close();
    }
  }
}
