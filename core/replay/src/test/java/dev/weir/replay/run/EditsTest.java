package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.sendsPayload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Lane;
import dev.weir.api.type.Row;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class EditsTest {
  private static final ErrorRecord STORED =
      new ErrorRecord(
          "id",
          "payload",
          "orders",
          "hash",
          Instant.EPOCH,
          "check",
          null,
          "code",
          "why",
          null,
          new ErrorRecord.Position(new Lane("orders.csv", ""), 0, 1, null),
          0,
          null,
          0,
          List.of(),
          payload("1,ann"),
          Row.of("id", 1L),
          false,
          null,
          false);

  @Test
  void editedPayloadIsStoredBesideTheOriginalWithoutTheEditorsLineBreaks() {
    ErrorRecord edited = Edits.apply(STORED, STORED.withOriginal(payload("\n2,ann\r\n")));

    assertThat(edited.original().value()).asString(UTF_8).isEqualTo("1,ann");
    assertThat(edited.asEdited().original().value()).asString(UTF_8).isEqualTo("2,ann");
  }

  @Test
  void restoringTheOriginalUndoesAnEdit() {
    ErrorRecord edited = Edits.apply(STORED, STORED.withOriginal(payload("2,ann")));

    assertThat(Edits.apply(edited, STORED).original().edit()).isNull();
  }

  @Test
  void editedCurrentValueIsSentInPlaceOfThePayload() {
    ErrorRecord edited = Edits.apply(STORED, withId(2));

    assertThat(edited.current()).isEqualTo(Row.of("id", 2L));
    assertThat(sendsPayload(edited)).isFalse();
  }

  @Test
  void currentValueOfAnEarlierFailureIsRefused() {
    assertThat(Edits.apply(STORED.withTime(Instant.EPOCH.plusSeconds(1)), withId(2))).isNull();
  }

  private static ErrorRecord withId(long id) {
    return STORED.withContent(List.of(), STORED.original(), Row.of("id", id));
  }

  private static ErrorRecord.Original payload(String text) {
    return new ErrorRecord.Original(text.getBytes(UTF_8), null, "csv", Map.of());
  }
}
