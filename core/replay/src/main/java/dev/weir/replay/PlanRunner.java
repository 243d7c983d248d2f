package dev.weir.replay;

import dev.weir.api.report.ExitReport;
import dev.weir.engine.plan.Plan;

/** Takes each of a replay's runs of the engine to its end. A simulation does so on a fake clock. */
@FunctionalInterface
public interface PlanRunner {
  /** Blocks. An interrupt stops the run, and stays set. */
  ExitReport run(Plan<?, ?> plan);
}
