package dev.weir.testkit.simulation;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.source.Meta;
import dev.weir.testkit.simulation.Workload.Child;
import dev.weir.testkit.simulation.Workload.Parent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The chain that gives each child its fate. */
record SimulatedChain(Faults faults, boolean holdsRecords) implements ChainFactory<Parent, Child> {

  @Override
  public Chain<Child> build(Chain<Parent> parents, WorkerContext context) {
    // It drops what it has seen, so a chain that outlived an undelivered record would lose it.
    Set<String> seen = new HashSet<>();
    Chain<Child> children =
        parents
            .<Child>flatMap((parent, out) -> explode(parent, context.meta(), out))
            .filter(child -> seen.add(child.id()) && !is(child, Workload.FILTERED))
            .tryMap(child -> unless(child, Workload.SKIPPED), ErrorPolicy.SKIP)
            .tryMap(this::validate, ErrorPolicy.TO_ERROR)
            .named("validate")
            .inspect(_ -> maybeBug());
    return holdsRecords ? children.<Child>through(Buffer::new) : children;
  }

  private static void explode(Parent parent, Meta meta, Emitter<Child> out) {
    for (int i = 0; i < parent.fates().length(); i++) {
      char fate = parent.fates().charAt(i);
      String id = Workload.id(meta.lane().part(), meta.offset(), i);
      out.emit(new Child(id, String.valueOf(fate), fate == Workload.TOO_BIG ? 300 : i));
    }
  }

  private Child validate(Child child) {
    if (faults.strikes(Faults.Kind.LOOKUP_DOWN)) {
      throw Faults.outage();
    }
    return unless(child, Workload.INVALID);
  }

  private void maybeBug() {
    if (faults.strikes(Faults.Kind.BUG)) {
      throw new IllegalStateException(Workload.SECRET);
    }
  }

  private static Child unless(Child child, char fate) {
    if (is(child, fate)) {
      throw new IllegalArgumentException(Workload.SECRET);
    }
    return child;
  }

  private static boolean is(Child child, char fate) {
    return child.fate().charAt(0) == fate;
  }

  /** Holds records back across payloads, until it has five or is flushed. */
  private static final class Buffer implements Collector<Child>, StageLifecycle {
    private final Emitter<Child> out;
    private final List<Child> held = new ArrayList<>();

    Buffer(Emitter<Child> out) {
      this.out = out;
    }

    @Override
    public void collect(Child child) {
      held.add(child);
      if (held.size() == 5) {
        flush();
      }
    }

    @Override
    public void flush() {
      List<Child> batch = List.copyOf(held);
      held.clear();
      batch.forEach(out::emit);
    }
  }
}
