package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import java.util.List;

/** The sink during one run: one shard, whose replicas are the targets. */
record Targets(List<Target> all, int writesInFlight, boolean isCheck)
    implements SinkConnection<WireBlock> {
  static Targets of(WeirSinkSettings settings, SinkContext context) {
    return new Targets(
        settings.targets().stream().map(name -> new Target(name, settings, context)).toList(),
        settings.writesInFlight(),
        context.isCheck());
  }

  /** A run needs one target that answers, and a check needs them all. */
  @Override
  public Table<WireBlock> describe() {
    if (isCheck) {
      all.forEach(Target::check);
    } else {
      checkUntilOneAnswers();
    }
    return new WireTable();
  }

  @Override
  public List<List<Replica<WireBlock>>> shards() {
    return List.of(List.copyOf(all));
  }

  @Override
  public void close() {
    all.forEach(Target::close);
  }

  /** A refusal says more than a target that is down. */
  private void checkUntilOneAnswers() {
    WeirException telling = null;
    for (Target target : all) {
      try {
        target.check();
        return;
      } catch (WeirException e) {
        if (telling == null || telling.descriptor().hint() == RecoveryHint.BACKOFF) {
          telling = e;
        }
      }
    }
    throw requireNonNull(telling);
  }
}
