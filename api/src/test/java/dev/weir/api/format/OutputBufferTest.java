package dev.weir.api.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class OutputBufferTest {
  @Test
  void emptiedBufferDoesNotKeepTheMemoryOfItsLargestBatch() {
    OutputBuffer buffer = new OutputBuffer();
    buffer.write(new byte[4 << 20]);

    buffer.truncate(0);
    buffer.write(7);

    assertThat(buffer.toByteArray()).containsExactly(7);
    assertThat(buffer).extracting("bytes").matches(bytes -> ((byte[]) bytes).length <= 1 << 20);
  }
}
