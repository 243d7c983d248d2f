package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class TextDictionaryTest {
  private final TextDictionary dictionary = new TextDictionary(new ColumnBuffer(), _ -> {});

  @Test
  void textsThatDifferInOneByteOrInLengthEachGetOneIndex() {
    List<String> texts = new ArrayList<>();
    for (int length = 0; length <= 40; length++) {
      texts.add("\0".repeat(length));
      for (int at = 0; at < length; at++) {
        texts.add("a".repeat(at) + "b" + "a".repeat(length - at - 1));
      }
    }
    List<Integer> indexes = texts.stream().map(dictionary::indexOf).toList();

    assertThat(indexes).isEqualTo(IntStream.rangeClosed(1, texts.size()).boxed().toList());
    assertThat(texts.stream().map(text -> indexOfBytes(text, 0))).isEqualTo(indexes);
    assertThat(texts.stream().map(text -> indexOfBytes(text, 20))).isEqualTo(indexes);
  }

  private int indexOfBytes(String text, int bytesAfter) {
    byte[] payload = ("<" + text + ">".repeat(bytesAfter)).getBytes(UTF_8);
    return dictionary.indexOf(payload, 1, text.length());
  }
}
