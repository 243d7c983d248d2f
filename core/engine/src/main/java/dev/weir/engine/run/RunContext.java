package dev.weir.engine.run;

import dev.weir.api.sink.Sink;
import dev.weir.api.source.Framing;
import dev.weir.api.source.SourceContext;
import dev.weir.engine.errors.RecentErrorBuffer;
import dev.weir.engine.metrics.PipelineMetrics;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.engine.plan.Tuning;
import dev.weir.engine.schedule.Scheduler;
import dev.weir.toolkit.request.ReplySink;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The plan and the services of one run. */
public record RunContext(
    Plan<?, ?> plan,
    Scheduler scheduler,
    PipelineMetrics metrics,
    RecentErrorBuffer recentErrors,
    Supervisor supervisor)
    implements SourceContext {

  public Tuning tuning() {
    return plan.tuning();
  }

  /** 128 random bits, as text. */
  public String uniqueId() {
    return new UUID(scheduler.random().nextLong(), scheduler.random().nextLong()).toString();
  }

  @Override
  public String pipeline() {
    return plan.name();
  }

  @Override
  public Path stateDirectory() {
    return plan.stateDirectory();
  }

  @Override
  public boolean isPreview() {
    return plan.mode() != Mode.RUN;
  }

  @Override
  public int workers() {
    return tuning().threads();
  }

  @Override
  public long workerBudgetBytes() {
    return tuning().workerBudgetBytes();
  }

  @Override
  public Framing framing() {
    return plan.input().decoding().format().framing();
  }

  @Override
  public String formatName() {
    return plan.input().decoding().format().name();
  }

  @Override
  public List<Sink> sinks() {
    return Stream.concat(
            plan.routes().stream().map(SinkRoute::sink), Stream.of(plan.errors().destination()))
        .toList();
  }

  @Override
  public boolean responds() {
    return plan.errors().destination() instanceof ReplySink
        || plan.routes().stream().anyMatch(route -> route.sink() instanceof ReplySink);
  }
}
