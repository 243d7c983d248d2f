package dev.weir.engine.errors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class ErrorIdsTest {
  @Test
  void digestIsOfEachPartWithItsLengthWhateverTheSizes() throws NoSuchAlgorithmException {
    Random random = new Random(1);
    for (int round = 0; round < 3_000; round++) {
      Object[] parts = new Object[random.nextInt(40)];
      StringBuilder hashed = new StringBuilder();
      for (int i = 0; i < parts.length; i++) {
        String text = "é" + "x".repeat(random.nextInt(1 << random.nextInt(13)));
        byte[] bytes = text.getBytes(UTF_8);
        int kind = random.nextInt(4);
        parts[i] = new Object[] {null, text, bytes, ByteBuffer.wrap(bytes)}[kind];
        hashed.append(
            kind == 0 ? "-" : (kind == 1 ? text.length() + ":" : bytes.length + "#") + text);
      }
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(hashed.toString().getBytes(UTF_8));
      String expected = HexFormat.of().formatHex(hash, 0, 12);

      assertThat(ErrorIds.digest(parts)).isEqualTo(expected);
      assertThat(ErrorIds.digest(parts)).as("the buffers are not consumed").isEqualTo(expected);
    }
  }
}
