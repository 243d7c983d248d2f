package dev.weir.engine.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Collector;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.errors.Replayed;
import java.util.function.Function;

/**
 * Lets only the records that are being replayed through the chain. Their payloads also give the
 * siblings that were delivered the first time, and those must not be sent again.
 */
final class ReplayChainRules implements ChainRules {
  @Override
  public boolean dedupes() {
    return false;
  }

  /** A replayed record that fails again stays an error record, and does not end the replay. */
  @Override
  public ErrorPolicy policyFor(ErrorPolicy configured) {
    return configured == ErrorPolicy.FAIL ? ErrorPolicy.TO_ERROR : configured;
  }

  @Override
  public Collector<Object> afterFanOut(Stage fanOut, Collector<Object> next) {
    ChainHost host = fanOut.host();
    return record -> {
      // If a stage holds records back, they have no paths, and whole records are replayed.
      if (requireNonNull(host.outline()).holdsRecords()
          || admits(host, fanOut.fanOutsBefore() + 1, record)) {
        next.collect(record);
      }
    };
  }

  /** A stored value enters at the stage where it failed. If that was a sink, it skips the chain. */
  @Override
  public Collector<Object> entry(
      ChainHost host, Collector<Object> first, Function<String, Collector<Object>> stageByName) {
    return record -> {
      if (admits(host, 0, record)) {
        String stage = host.meta() instanceof Replayed replayed ? replayed.entryStage() : null;
        (stage == null ? first : stageByName.apply(stage)).collect(record);
      }
    };
  }

  private static boolean admits(ChainHost host, int fanOuts, Object record) {
    return !(host.meta() instanceof Replayed replayed)
        || replayed.admits(host.path(fanOuts), record);
  }
}
