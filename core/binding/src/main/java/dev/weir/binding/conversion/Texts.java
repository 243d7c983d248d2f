package dev.weir.binding.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Conversions to text. None depends on the JVM's zone or locale. */
final class Texts {
  private Texts() {}

  static String of(Object scalar) {
    return switch (scalar) {
      case byte[] bytes -> ofBytes(bytes);
      case BigDecimal exact -> NumberConversions.ofUsableSize(exact).toPlainString();
      default -> ValueText.of(scalar);
    };
  }

  private static String ofBytes(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      throw ConversionErrors.invalid(bytes, "the bytes are not UTF-8");
    }
  }
}
