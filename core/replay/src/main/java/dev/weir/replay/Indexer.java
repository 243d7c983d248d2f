package dev.weir.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Adds records to an index, in order, on another thread while the caller reads on. The index is the
 * caller's again once this is closed.
 */
final class Indexer implements AutoCloseable {
  private static final int CHUNK = 2_048;

  private final Index index;
  private List<Found> waiting = new ArrayList<>();
  private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);

  private record Found(int segment, long position, Head head) {}

  Indexer(Index index) {
    this.index = index;
  }

  void add(int segment, long position, Head head) {
    // Only here can the caller tell which record is damaged.
    IdTable.requireId(head.id());
    waiting.add(new Found(segment, position, head));
    if (waiting.size() == CHUNK) {
      underWay.join();
      List<Found> chunk = waiting;
      waiting = new ArrayList<>(CHUNK);
      underWay = CompletableFuture.runAsync(() -> addAll(chunk));
    }
  }

  @Override
  public void close() {
    underWay.join();
    addAll(waiting);
  }

  private void addAll(List<Found> chunk) {
    chunk.forEach(each -> index.add(each.segment, each.position, each.head));
  }
}
