package dev.weir.replay.run;

import dev.weir.api.report.ExitReport;
import dev.weir.engine.plan.Plan;

/** Runs the engine for a replay. The simulation implements it with a fake clock. */
@FunctionalInterface
public interface PlanRunner {
  /** Blocks until the run ends. An interrupt stops the run, and the interrupt flag stays set. */
  ExitReport run(Plan<?, ?> plan);
}
