package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import java.util.List;

/** The sink during one run: one shard, whose replicas are the targets. */
record WeirSinkConnection(List<TargetReplica> targets, int writesInFlight, boolean isCheck)
    implements SinkConnection<WireBlock> {
  /** A run needs one target that answers, and a check needs them all. */
  @Override
  public Table<WireBlock> describe() {
    if (isCheck) {
      targets.forEach(TargetReplica::check);
    } else {
      checkUntilOneAnswers();
    }
    return new WireTable();
  }

  @Override
  public List<List<Replica<WireBlock>>> shards() {
    return List.of(List.copyOf(targets));
  }

  @Override
  public void close() {
    targets.forEach(TargetReplica::close);
  }

  /** If none answers, a refusal is reported in preference to a target that is down. */
  private void checkUntilOneAnswers() {
    WeirException mostSpecific = null;
    for (TargetReplica target : targets) {
      try {
        target.check();
        return;
      } catch (WeirException e) {
        if (mostSpecific == null || mostSpecific.descriptor().hint() == RecoveryHint.BACKOFF) {
          mostSpecific = e;
        }
      }
    }
    throw requireNonNull(mostSpecific);
  }
}
