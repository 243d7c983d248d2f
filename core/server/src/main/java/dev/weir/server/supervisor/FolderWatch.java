package dev.weir.server.supervisor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.api.error.Errors;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Scans a folder twice a second, on a thread of its own. Closing waits for a scan to end. */
public final class FolderWatch implements AutoCloseable {
  private static final long INTERVAL_MILLIS = 500;
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final PipelineFolder folder;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("weir-folder").factory());
  private boolean isFailing;

  private FolderWatch(PipelineFolder folder) {
    this.folder = folder;
  }

  /** Scans once on the calling thread, which thus fails if the folder is unreadable. */
  public static FolderWatch start(PipelineFolder folder) {
    folder.scan();
    FolderWatch watch = new FolderWatch(folder);
    var _ =
        watch.thread.scheduleWithFixedDelay(
            watch::scan, INTERVAL_MILLIS, INTERVAL_MILLIS, MILLISECONDS);
    return watch;
  }

  @Override
  public void close() {
    thread.close();
  }

  private void scan() {
    try {
      folder.scan();
      isFailing = false;
    } catch (Throwable thrown) {
      if (!isFailing) {
        String reason = Errors.INTERNAL_FAILURE.wrap(thrown).getMessage();
        LOG.log(Level.WARNING, () -> "The pipelines stay as they are, after " + reason);
      }
      isFailing = true;
    }
  }
}
