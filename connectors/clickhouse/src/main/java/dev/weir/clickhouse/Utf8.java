package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;

/** UTF-8 that refuses what the JDK would replace with a question mark. */
final class Utf8 {
  private Utf8() {}

  static byte[] encode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    // For ASCII, copying and comparing in bulk is several times quicker than a scan.
    if (bytes.length != text.length() || !new String(bytes, ISO_8859_1).equals(text)) {
      checkSurrogates(text);
    }
    return bytes;
  }

  private static void checkSurrogates(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
          throw Errors.VALUE_INVALID.because("the text has a lone surrogate, which UTF-8 lacks");
        }
        i++;
      }
    }
  }

  static String decode(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
