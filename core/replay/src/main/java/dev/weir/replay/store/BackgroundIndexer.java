package dev.weir.replay.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Adds records to an index, in order, on another thread while the caller continues to read. The
 * caller may use the index again once this is closed.
 */
final class BackgroundIndexer implements AutoCloseable {
  private static final int CHUNK = 2_048;

  private final ErrorIndex index;
  private List<Found> waiting = new ArrayList<>();
  private CompletableFuture<?> inProgress = CompletableFuture.completedFuture(null);

  private record Found(int segment, long position, IndexedFields fields) {}

  BackgroundIndexer(ErrorIndex index) {
    this.index = index;
  }

  void add(int segment, long position, IndexedFields fields) {
    // Checked on the caller's thread, which knows the place of a damaged record.
    IdTable.requireId(fields.id());
    waiting.add(new Found(segment, position, fields));
    if (waiting.size() == CHUNK) {
      inProgress.join();
      List<Found> chunk = waiting;
      waiting = new ArrayList<>(CHUNK);
      inProgress = CompletableFuture.runAsync(() -> addAll(chunk));
    }
  }

  @Override
  public void close() {
    inProgress.join();
    addAll(waiting);
  }

  private void addAll(List<Found> chunk) {
    chunk.forEach(each -> index.add(each.segment, each.position, each.fields));
  }
}
