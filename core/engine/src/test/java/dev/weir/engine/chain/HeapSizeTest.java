package dev.weir.engine.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

final class HeapSizeTest {
  record Order(String note, List<byte[]> parts) {}

  @Test
  void largeValueIsFoundWhereverItIsNested() {
    String large = "x".repeat(10_000);

    assertThat(
            List.of(
                large,
                Row.of("id", 1L, "note", large),
                Map.of(large, 1L),
                Map.of("key", List.of(Optional.of(large))),
                new Order(large, List.of()),
                new Order("", List.of(new byte[20_000]))))
        .allSatisfy(
            value -> assertThat(HeapSize.of(value, Long.MAX_VALUE)).isBetween(20_000L, 20_500L));
  }

  @Test
  void countingStopsJustPastTheCap() {
    List<List<Long>> huge = Collections.nCopies(1 << 30, Collections.nCopies(1 << 30, 1L));

    assertThat(HeapSize.of(huge, 1_000)).isBetween(1_001L, 1_100L);
  }

  @Test
  void valueThatContainsItselfHasAFiniteSize() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(Optional.of(cycle));

    assertThat(HeapSize.of(cycle, Long.MAX_VALUE)).isLessThan(10_000);
  }
}
