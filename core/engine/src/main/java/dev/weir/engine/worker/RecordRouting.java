package dev.weir.engine.worker;

import dev.weir.api.chain.Collector;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.NotFusable;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.output.Router;
import dev.weir.engine.output.SinkOutput;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The usual routing: each record goes to every sink whose route matches it. */
public final class RecordRouting implements Routing {
  private final List<SinkOutput<?>> unconditional = new ArrayList<>();
  private final Collector<Object> collector;

  /** Fails if the routes' records do not fit their sinks' tables. */
  @SuppressWarnings("unchecked") // A lone sink's type is the chain's.
  public RecordRouting(Plan<?, ?> plan, Outputs outputs) {
    List<Router.Branch<?>> branches = new ArrayList<>();
    for (SinkRoute<?> route : plan.routes()) {
      branches.add(branch(route, outputs));
    }
    collector =
        branches.size() == 1 && branches.getFirst().route().when() == null
            ? (Collector<Object>) branches.getFirst().sink()
            : outputs.addRouter(branches);
  }

  private <T> Router.Branch<T> branch(SinkRoute<T> route, Outputs outputs) {
    SinkOutput<T> output = outputs.addSink(route, route.type());
    if (route.when() == null) {
      unconditional.add(output);
    }
    return new Router.Branch<>(route, outputs.context.into(output));
  }

  @Override
  public Collector<Object> collector() {
    return collector;
  }

  @Override
  public SinkOutput<?> onlySink() {
    if (collector instanceof Router) {
      throw new NotFusable("it has several sinks, or a sink with a condition");
    }
    return unconditional.getFirst();
  }

  /** A sink with a condition is not checked, since it may get no row of this schema. */
  @Override
  public boolean checkFit(Supplier<Type.Struct> rows, long seenAtNanos) {
    Type.Struct struct = rows.get();
    return unconditional.stream().allMatch(output -> output.checkFit(struct, seenAtNanos));
  }
}
