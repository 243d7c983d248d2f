package dev.weir.toolkit.framing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class EncodingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "GB18030"})
  void textSurvivesAcrossBuffers(String name) throws IOException {
    String text = "é😀 ".repeat(9_000);
    Charset encoding = Charset.forName(name);

    assertThat(transcode(text.getBytes(encoding), encoding)).isEqualTo(text.getBytes(UTF_8));
  }

  @Test
  @Tag("exact-values")
  void byteThatIsNotOfTheEncodingStaysInvalid() throws IOException {
    assertThat(transcode(new byte[] {'a', (byte) 0x81, 'b'}, Charset.forName("windows-1252")))
        .containsExactly('a', 0xFF, 'b');
  }

  @Test
  @Tag("exact-values")
  void validUtf8IsWhatTheJdkDecodes() {
    byte[] edges = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5f8ff");
    List<String> texts = List.of("a", "plain text", "é", "\u0800", "\ud7ff", "😀", "\udbff\udfff");
    Random random = new Random(1);
    for (int i = 0; i < 200_000; i++) {
      StringBuilder text = new StringBuilder("a");
      random.ints(random.nextInt(6), 0, texts.size()).forEach(at -> text.append(texts.get(at)));
      byte[] bytes = text.toString().getBytes(UTF_8);
      for (int flips = random.nextInt(3); flips > 0; flips--) {
        bytes[random.nextInt(bytes.length)] = edges[random.nextInt(edges.length)];
      }
      int start = random.nextInt(2);
      int length = random.nextInt(bytes.length - start + 1);
      ByteBuffer part = ByteBuffer.wrap(bytes, start, length);

      assertThat(Encodings.isUtf8(bytes, start, length))
          .isEqualTo(!UTF_8.newDecoder().decode(part, CharBuffer.allocate(length), true).isError());
    }
  }

  private static byte[] transcode(byte[] bytes, Charset encoding) throws IOException {
    return Encodings.markedToUtf8(new ByteArrayInputStream(bytes), encoding).readAllBytes();
  }

  @Test
  @Tag("exact-values")
  void halfOfASurrogatePairIsNotTakenForAQuestionMark() {
    assertThat(Encodings.encode("“why?” 😀?")).isEqualTo("“why?” 😀?".getBytes(UTF_8));
    for (String text : List.of("\ud83d", "why? \ude00", "\ude00\ud83d?")) {
      assertThatThrownBy(() -> Encodings.encode(text))
          .isInstanceOfSatisfying(
              WeirException.class, e -> assertThat(e.descriptor()).isEqualTo(Errors.VALUE_INVALID));
    }
  }
}
