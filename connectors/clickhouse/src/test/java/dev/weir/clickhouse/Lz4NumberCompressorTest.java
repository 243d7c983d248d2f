package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import net.jpountz.lz4.LZ4Factory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

final class Lz4NumberCompressorTest {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final LZ4Factory LIBRARY = LZ4Factory.nativeInstance();

  @Property(seed = "1", tries = 400)
  void theReferenceDecoderGivesBackAnyBytes(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = BLOCK_BYTES) int length,
      @ForAll @IntRange(max = 9) int offset,
      @ForAll @IntRange(max = 100) int percentFar) {
    Random random = new Random(seed);
    byte[] words =
        column(
            last ->
                random.nextInt(100) < percentFar
                    ? random.nextLong()
                    : last ^ (random.nextLong() >>> 24 >>> random.nextInt(48)));
    byte[] source = new byte[offset + length];
    System.arraycopy(words, 0, source, offset, length);
    byte[] block = new byte[offset + LIBRARY.fastCompressor().maxCompressedLength(length)];

    int size = Lz4NumberCompressor.compress(source, offset, length, block, offset);

    byte[] restored = new byte[length];
    assertThat(LIBRARY.safeDecompressor().decompress(block, offset, size, restored, 0, length))
        .isEqualTo(length);
    assertThat(restored).isEqualTo(Arrays.copyOf(words, length));
  }

  @Test
  void aCounterSuitsItAndShrinksToAboutHalf() {
    byte[] counter = column(last -> last + 3);

    assertThat(Lz4NumberCompressor.isSuitable(counter, 0, BLOCK_BYTES)).isTrue();
    assertThat(Lz4NumberCompressor.compress(counter, 0, BLOCK_BYTES, new byte[BLOCK_BYTES], 0))
        .isLessThan(BLOCK_BYTES * 55 / 100);
  }

  @Test
  void theOffsetsOfArraysSuitItEvenIfSomeAreEmpty() {
    Random random = new Random(1);
    byte[] offsets = column(last -> last + random.nextInt(3));

    assertThat(Lz4NumberCompressor.isSuitable(offsets, 0, BLOCK_BYTES)).isTrue();
  }

  @Test
  void runsAndFewValuesAndNoiseAreLeftToTheLibrary() {
    Random random = new Random(1);

    assertThat(
            Arrays.asList(
                column(last -> random.nextInt(50) == 0 ? last + 1 : last),
                column(_ -> random.nextInt(3)),
                column(_ -> random.nextLong())))
        .noneMatch(column -> Lz4NumberCompressor.isSuitable(column, 0, BLOCK_BYTES));
  }

  private static byte[] column(LongUnaryOperator next) {
    ByteBuffer words = ByteBuffer.allocate(BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (long word = 0; words.hasRemaining(); word = next.applyAsLong(word)) {
      words.putLong(word);
    }
    return words.array();
  }
}
