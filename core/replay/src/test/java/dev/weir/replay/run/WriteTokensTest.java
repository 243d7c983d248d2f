package dev.weir.replay.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowTable;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

final class WriteTokensTest {
  private static final Block ONE = block(1);

  @Test
  void sameRowsOfTheSameBatchGetTheirTokenAgainInALaterReplay() {
    assertThat(tokensOf("batch").of("sink", ONE, "first run"))
        .isEqualTo(tokensOf("batch").of("sink", block(1), "second run"));
  }

  @Test
  void anotherBatchSinkOrRowGivesAnotherToken() {
    assertThat(
            List.of(
                tokensOf("batch").of("sink", ONE, "t"),
                tokensOf("other").of("sink", ONE, "t"),
                tokensOf("batch").of("other", ONE, "t"),
                tokensOf("batch").of("sink", block(2), "t")))
        .doesNotHaveDuplicates();
  }

  @Test
  void retryKeepsItsTokenButASecondWriteOfEqualRowsDoesNot() {
    WriteTokens tokens = tokensOf("batch");
    String first = tokens.of("sink", ONE, "write 1");

    assertThat(tokens.of("sink", ONE, "write 1")).isEqualTo(first);
    assertThat(tokens.of("sink", ONE, "write 2")).isNotEqualTo(first);
  }

  private static WriteTokens tokensOf(String batch) {
    WriteTokens tokens = new WriteTokens();
    tokens.begin(batch);
    return tokens;
  }

  private static Block block(long id) {
    Encoder<Row, RowBlock> encoder =
        Binder.encoders(Shape.of(Row.class), new RowTable(Type.Struct.OPEN, false)).get();
    encoder.encode(Row.of("id", id));
    encoder.builder().endRow();
    return encoder.builder().seal();
  }
}
