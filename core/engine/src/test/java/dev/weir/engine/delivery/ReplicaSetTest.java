package dev.weir.engine.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.engine.FakeRun;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class ReplicaSetTest {
  private final ReplicaSet replicas = threeReplicas();

  @Test
  void writesGoToTheReplicasInTurn() {
    assertThat(nextChoices(4)).containsExactly(0, 1, 2, 0);
  }

  @Test
  void retryGoesToTheReplicaAfterTheOneThatFailed() {
    ReplicaSet.Member first = replicas.choose(null, 0);
    replicas.choose(null, 0);

    assertThat(replicas.choose(first, 0).index()).isEqualTo(1);
  }

  @Test
  void replicaWithAnOpenBreakerIsSkipped() {
    openNextBreaker();

    assertThat(nextChoices(4)).containsExactly(1, 2, 1, 2);
    assertThat(replicas.areAllUnhealthy()).isFalse();
  }

  @Test
  void writesStillGoInTurnWhenEveryBreakerIsOpen() {
    IntStream.range(0, 3).forEach(_ -> openNextBreaker());

    assertThat(replicas.areAllUnhealthy()).isTrue();
    assertThat(nextChoices(3)).containsExactly(0, 1, 2);
  }

  private void openNextBreaker() {
    CircuitBreaker breaker = replicas.choose(null, 0).breaker();
    breaker.failed(0);
    breaker.failed(0);
  }

  private List<Integer> nextChoices(int count) {
    return Stream.generate(() -> replicas.choose(null, 0).index()).limit(count).toList();
  }

  @SuppressWarnings("unchecked") // No block is written.
  private static ReplicaSet threeReplicas() {
    FakeRun run = new FakeRun();
    run.sink.addReplica("b");
    run.sink.addReplica("c");
    SinkConnection<Block> connection = (SinkConnection<Block>) (SinkConnection<?>) run.sink;
    return new ReplicaSet(connection.shards().getFirst(), run.context().metrics(), Map.of());
  }
}
