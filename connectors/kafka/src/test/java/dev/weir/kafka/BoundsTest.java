package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.toolkit.source.EndOffsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class BoundsTest {
  private static final TopicPartition A = new TopicPartition("topic", 0);
  private static final TopicPartition B = new TopicPartition("topic", 1);
  private static final Map<TopicPartition, Long> STARTS = Map.of(A, 0L, B, 0L);

  @Test
  @Tag("at-least-once")
  void partitionThatIsLetGoUncommittedIsUnreadAgain() {
    Map<TopicPartition, Long> ends = Map.of(A, 5L, B, 0L);
    EndOffsets<TopicPartition> bounds = EndOffsets.between(STARTS, ends, ends);
    PartitionState held = new PartitionState(A, 0, bounds, 0);

    held.add(List.of(), 5, 0);
    assertThat(bounds.isReached()).isFalse();
    held.takeBatch();
    assertThat(bounds.isReached()).isTrue();

    bounds.committed(A, 4);
    bounds.released(held);
    assertThat(bounds.isReached()).isFalse();
  }

  @Test
  void processesWhoseEndsCrossDoNotWaitForEachOther() {
    EndOffsets<TopicPartition> first =
        EndOffsets.between(STARTS, Map.of(A, 11L, B, 10L), Map.of(A, 13L, B, 12L));
    EndOffsets<TopicPartition> second =
        EndOffsets.between(STARTS, Map.of(A, 10L, B, 11L), Map.of(A, 12L, B, 13L));

    for (EndOffsets<TopicPartition> bounds : List.of(first, second)) {
      bounds.committed(A, second.end(A));
      bounds.committed(B, first.end(B));
      assertThat(bounds.isReached()).isTrue();
    }
  }

  @Test
  void partitionThatIsNewerThanTheRunHasNothingToRead() {
    EndOffsets<TopicPartition> bounds =
        EndOffsets.between(Map.of(A, 0L), Map.of(A, 5L), Map.of(A, 5L));

    assertThat(new PartitionState(B, 0, bounds, 0).isReadToEnd()).isTrue();
    assertThat(bounds.isReached()).isFalse();
  }
}
