package dev.weir.simulation;

import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.ReplayWarning;
import dev.weir.replay.StoredErrors;
import dev.weir.replay.run.ReplayableErrors;
import java.util.List;

/**
 * Works with a simulated pipeline's stored errors as a user would, from a new process after each
 * crash.
 */
final class Replayer {
  private final World world;
  private final SimulatedPipeline simulated;
  private final Plan<?, ?> plan;
  private StoredErrors errors;
  private boolean wasCutShort;

  /** {@code plan} is that of the fixed pipeline. */
  Replayer(World world, SimulatedPipeline simulated, Plan<?, ?> plan) {
    this.world = world;
    this.simulated = simulated;
    this.plan = plan;
    world.beginReplays();
    this.errors = open();
  }

  List<ErrorRecord> list() {
    return errors.list(ErrorFilter.ALL).toList();
  }

  void purge(ErrorFilter filter) {
    while (true) {
      try {
        errors.purge(filter);
        return;
      } catch (WeirException e) {
        world.require(
            !e.descriptor().equals(Errors.INTERNAL_FAILURE),
            "no failure without a cause",
            e::getMessage);
      }
    }
  }

  /**
   * Replays until a replay has gone to its end, and returns whether that needed consent to
   * overwrite.
   */
  boolean replay(ReplayRequest first) {
    ReplayRequest request = first.withOnWarning(this::warned);
    do {
      wasCutShort = false;
      try {
        WeirException failure = errors.replay(request).failure();
        if (failure != null && failure.descriptor().equals(ReplayErrors.MAY_OVERWRITE)) {
          world.note(Event.REPLAY_REFUSED_TO_OVERWRITE);
          request = request.withOverwrite(true);
          wasCutShort = true;
        }
      } catch (World.Crash _) {
        errors = open();
        wasCutShort = true;
      }
      wasCutShort |= Thread.interrupted();
    } while (wasCutShort);
    return request.overwrite();
  }

  private void warned(ReplayWarning warning) {
    switch (warning.kind()) {
      case INTERRUPTED -> world.note(Event.REPLAY_RESUMED);
      case MAY_OVERWRITE -> {}
      case SIBLINGS, LEFT -> world.require(false, "every error can be replayed", warning::toString);
    }
  }

  private StoredErrors open() {
    return new ReplayableErrors(plan, simulated.errors.forReplay(), _ -> () -> {}, this::run);
  }

  private ExitReport run(Plan<?, ?> replay) {
    ExitReport report = simulated.run(replay, () -> {});
    WeirException failure = report.failure();
    world.require(
        failure == null || failure.failureClass() != FailureClass.RECORD,
        "policy",
        () -> "a record has stopped a replay");
    wasCutShort |= report.status() != Status.FINISHED;
    if (world.isStopping()) {
      // A replay is stopped by an interrupt, and checks for one after its run.
      Thread.currentThread().interrupt();
    }
    return report;
  }
}
