package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("bounded-memory")
final class ColumnBufferTest {
  private final ColumnBuffer buffer = new ColumnBuffer();

  @Test
  void aReleasedArrayServesALaterBlock() {
    sealed(100_000);
    Chunk released = sealed(100_000);
    Chunk held = sealed(100_000);
    released.release();

    assertThat(sealed(100_000).bytes()).isSameAs(released.bytes());
    assertThat(sealed(100_000).bytes()).isNotSameAs(released.bytes()).isNotSameAs(held.bytes());
  }

  @Test
  void aHugeValueShowsInTheEstimateAtOnce() {
    ColumnBuffers buffers = new ColumnBuffers();

    buffers.create().putString("x".repeat(100_000));

    assertThat(buffers.estimatedBytes()).isCloseTo(100_000, withinPercentage(1));
  }

  @Test
  void aBlockHoldsLittleMoreThanItsBytes() {
    for (int size : List.of(1_000_000, 1_000_000, 10, 500_000, 70_000, 1_000_000)) {
      Chunk chunk = sealed(size);
      chunk.release();

      assertThat(chunk.bytes().length).isBetween(size, size * 4 / 3 + 100);
    }
  }

  private Chunk sealed(int size) {
    for (int i = 0; i < size; i++) {
      buffer.putByte(i);
    }
    return buffer.seal();
  }
}
