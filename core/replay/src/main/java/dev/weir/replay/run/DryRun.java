package dev.weir.replay.run;

import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.replay.store.ErrorLog;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * Passes records through the pipeline before a replay, without writing or storing anything. Each
 * method returns the failure that ended its run, or null.
 */
record DryRun(ReplayRun.Inputs inputs, PayloadRestorer payloads, ErrorLog.Selection chosen) {
  private static final int PAYLOADS_IN_A_BATCH = 100;

  /** Asks the sinks which of the rows' keys they have. */
  @Nullable WeirException findOverwrites(OverwriteCheck overwrites, ReplayBatches batches) {
    return run(batches, overwrites, false, overwrites::collect);
  }

  /** Passes each payload to the consumer, in order, with its {@link TrackedPayload#elements}. */
  @Nullable WeirException collectElements(
      List<List<ReplayItem>> itemsByPayload, Consumer<TrackedPayload> consumer) {
    return run(batchesOf(itemsByPayload), null, true, consumer);
  }

  /** Makes the sinks reject every row, and passes on each payload with its failures. */
  @Nullable WeirException collectFailures(
      List<List<ReplayItem>> itemsByPayload, Consumer<TrackedPayload> consumer) {
    List<String> sinks = inputs.plan().routes().stream().map(SinkRoute::name).toList();
    return run(batchesOf(itemsByPayload), new OverwriteCheck(sinks, true, chosen), false, consumer);
  }

  private @Nullable WeirException run(
      Iterator<List<List<ReplayItem>>> batches,
      @Nullable OverwriteCheck overwrites,
      boolean collectsElements,
      Consumer<TrackedPayload> onSettled) {
    if (!batches.hasNext()) {
      return null;
    }
    ReplayReader.Listener listener = (_, settled) -> settled.forEach(onSettled);
    ReplayReader reader =
        new ReplayReader(batches, payloads::restore, listener, new WriteTokens(), collectsElements);
    return ReplayRun.failureOf(new ReplayRun(inputs, reader::reopened, null, overwrites).run());
  }

  private static Iterator<List<List<ReplayItem>>> batchesOf(List<List<ReplayItem>> payloads) {
    return payloads.stream().gather(Gatherers.windowFixed(PAYLOADS_IN_A_BATCH)).iterator();
  }
}
