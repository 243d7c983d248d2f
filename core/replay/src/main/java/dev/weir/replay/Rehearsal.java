package dev.weir.replay;

import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * Passes records through the pipeline before a replay, and writes and stores nothing. Each method
 * returns the failure that has ended its run, if any.
 */
record Rehearsal(
    Plan<?, ?> plan,
    PlanRunner runner,
    ReplayRun.Inputs inputs,
    Payloads payloads,
    Archive.Selection chosen) {
  private static final int PAYLOADS_IN_A_BATCH = 100;

  /** Asks the sinks which of the rows' keys they have. */
  @Nullable WeirException lookFor(Overwrites overwrites, Batches batches) {
    return run(batches, overwrites, false, overwrites::count);
  }

  /** Gives each payload, in order, once it has its {@link Resend#elements()}. */
  @Nullable WeirException takeApart(
      List<List<Target.Sent>> targetsByPayload, Consumer<Resend> taker) {
    return run(batchesOf(targetsByPayload), null, true, taker);
  }

  /** Gives each payload once it has failed: the sinks reject every row that reaches them. */
  @Nullable WeirException fail(List<List<Target.Sent>> targetsByPayload, Consumer<Resend> taker) {
    List<String> sinks = plan.routes().stream().map(Route::name).toList();
    return run(batchesOf(targetsByPayload), new Overwrites(sinks, true, chosen), false, taker);
  }

  private @Nullable WeirException run(
      Iterator<List<List<Target.Sent>>> batches,
      @Nullable Overwrites overwrites,
      boolean notesElements,
      Consumer<Resend> onSettled) {
    if (!batches.hasNext()) {
      return null;
    }
    Outcomes unrecorded = new Outcomes(plan, chosen, null, onSettled, _ -> {});
    Sender sender = new Sender(batches, payloads::of, unrecorded, new Tokens(), notesElements);
    return ReplayRun.failureOf(
        new ReplayRun(plan, inputs, sender::reopened, null, overwrites).run(runner));
  }

  private static Iterator<List<List<Target.Sent>>> batchesOf(List<List<Target.Sent>> payloads) {
    return payloads.stream().gather(Gatherers.windowFixed(PAYLOADS_IN_A_BATCH)).iterator();
  }
}
