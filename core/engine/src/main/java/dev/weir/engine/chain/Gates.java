package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Collector;
import dev.weir.engine.errors.Replayed;
import java.util.HashMap;
import java.util.Map;

/** Lets only the records that a replay wants into, and through, a chain. Other runs get none. */
final class Gates {
  private final ChainHost host;
  private final Map<String, Collector<Object>> entries = new HashMap<>();

  Gates(ChainHost host) {
    this.host = host;
  }

  /** A stage at which a stored value can enter. */
  void addEntry(String stage, Collector<Object> collector) {
    entries.put(stage, collector);
  }

  /** Guards what comes out of a fan-out. */
  Collector<Object> after(Stage stage, Collector<Object> next) {
    if (!host.isReplay() || stage.fanOut() == null) {
      return next;
    }
    return record -> {
      // Where a stage holds records back, they cannot be traced, and whole ones are replayed.
      if (requireNonNull(host.outline()).holdsRecords() || admits(stage.depth() + 1, record)) {
        next.collect(record);
      }
    };
  }

  /**
   * Guards what is decoded. A value that failed at a sink, or on its way there, skips the chain.
   */
  Collector<Object> head(Collector<Object> first, Collector<Object> output) {
    if (!host.isReplay()) {
      return first;
    }
    return record -> {
      if (admits(0, record)) {
        String entry = host.meta() instanceof Replayed replayed ? replayed.entryStage() : null;
        (entry == null ? first : entries.getOrDefault(entry, output)).collect(record);
      }
    };
  }

  private boolean admits(int depth, Object record) {
    return !(host.meta() instanceof Replayed replayed)
        || replayed.admits(
            host.receipt().parents().pathOf(host.payloadIndex(), depth, host.child()), record);
  }
}
