package dev.weir.server.supervisor;

import dev.weir.replay.StoredErrors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a pipeline's stored errors open, since opening reads them all. They are reopened for each
 * version of the file, because a replay runs that version. The old instance is closed when its last
 * user finishes. Thread-safe.
 */
final class StoredErrorsCache {
  private final Function<PipelineVersion, StoredErrors> opener;
  private @Nullable Open current;

  private static final class Open {
    final PipelineVersion definition;
    final StoredErrors errors;

    /** A reference count, which includes the cache itself. */
    int users = 1;

    Open(PipelineVersion definition, StoredErrors errors) {
      this.definition = definition;
      this.errors = errors;
    }
  }

  StoredErrorsCache(Function<PipelineVersion, StoredErrors> opener) {
    this.opener = opener;
  }

  <T> T use(PipelineVersion definition, Function<StoredErrors, T> action) {
    Open open = acquire(definition);
    try {
      return action.apply(open.errors);
    } finally {
      release(open);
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
      open = new Open(definition, opener.apply(definition));
      current = open;
    }
    open.users++;
    return open;
  }

  private synchronized void release(Open open) {
    if (--open.users == 0) {
      open.errors.close();
    }
  }
}
