package dev.weir.engine.delivery;

import dev.weir.api.Metrics;
import dev.weir.api.Settings;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The replicas of one shard, with their breakers. Writes go to the healthy ones in turn. */
final class ReplicaSet {
  private final List<Member> members = new ArrayList<>();
  private int lastChosen = -1;

  record Member(int index, Replica<Block> replica, CircuitBreaker breaker) {}

  ReplicaSet(List<Replica<Block>> replicas, Metrics metrics, Map<String, String> shardLabels) {
    Settings.require(!replicas.isEmpty(), "shards", "a shard needs a replica");
    for (Replica<Block> replica : replicas) {
      Map<String, String> labels = new HashMap<>(shardLabels);
      labels.put("replica", replica.name());
      Metrics.Gauge healthy =
          metrics.gauge(
              "etl_sink_replica_healthy", "1 unless the replica's breaker is open", labels);
      members.add(new Member(members.size(), replica, new CircuitBreaker(healthy)));
    }
  }

  /**
   * Returns the next replica whose breaker admits a write. If none does, it returns the next one
   * anyway, since the backoff already spaces out the attempts.
   *
   * @param failed the replica on which the last attempt at this write failed, if any
   */
  Member choose(@Nullable Member failed, long nowNanos) {
    int previous = failed == null ? lastChosen : failed.index;
    int candidates = failed == null ? size() : size() - 1;
    lastChosen = (previous + 1) % size();
    for (int i = 1; i <= candidates; i++) {
      int candidate = (previous + i) % size();
      if (members.get(candidate).breaker.admit(nowNanos)) {
        lastChosen = candidate;
        break;
      }
    }
    return members.get(lastChosen);
  }

  int size() {
    return members.size();
  }

  boolean areAllUnhealthy() {
    return members.stream().allMatch(member -> member.breaker.isOpen());
  }
}
