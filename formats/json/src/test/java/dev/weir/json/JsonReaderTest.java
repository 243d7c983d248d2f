package dev.weir.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class JsonReaderTest {
  private final JsonReader reader =
      new JsonReader(JsonSettings.DEFAULT.withMaxRecordSize(100_000).withMaxDepth(4));

  record Message(Lane lane, long offset, ByteBuffer value) implements Payload {}

  /** Reads from the middle of a larger array, as a Kafka payload lies. */
  static Row read(JsonReader reader, byte[] json) {
    ByteBuffer bytes = ByteBuffer.allocate(json.length + 4).put(2, json).slice(1, json.length + 2);
    bytes.position(1).limit(1 + json.length);
    var root =
        ((Read.Schemaless<JsonReader>) reader.begin(new Message(null, 0, bytes)).root()).plain();
    Row row = (Row) root.read().apply(reader.cursor());
    reader.end();
    assertThat(bytes.position()).isEqualTo(1);
    return row;
  }

  private Row read(String json) {
    return read(reader, json.getBytes(UTF_8));
  }

  private WeirException faultOf(byte[] json) {
    WeirException fault = catchThrowableOfType(WeirException.class, () -> read(reader, json));
    assertThat(fault.code()).isEqualTo("record.decode.failed");
    assertThat(read("{\"next\": 1}")).isEqualTo(Row.of("next", 1L));
    return fault;
  }

  @Test
  @Tag("exact-values")
  void numbersAreExact() {
    Row row =
        read(
            "{\"a\": 1, \"b\": -9223372036854775808, \"c\": 9223372036854775808, \"d\": 0.10, \"e\": 1e400}");

    assertThat(row.values())
        .containsExactly(
            1L,
            Long.MIN_VALUE,
            BigInteger.TWO.pow(63),
            new BigDecimal("0.10"),
            new BigDecimal("1e400"));
  }

  @Test
  void nestedValuesKeepTheirOrderAndCannotBeChanged() {
    Row row = read("{\"z\": [true, null, {\"k\": \"é😀\"}], \"a\": {}, \"\": null}");

    assertThat(row.keySet()).containsExactly("z", "a", "");
    assertThat(row.values())
        .containsExactly(Arrays.asList(true, null, Row.of("k", "é😀")), Row.of(), null);
    assertThatThrownBy(((List<?>) row.get("z"))::clear)
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void aMessageMaySpanLinesAndStartWithAByteOrderMark() {
    assertThat(read("\uFEFF{\n  \"a\": 1\n}\n")).isEqualTo(Row.of("a", 1L));
  }

  @Test
  void objectsWithTheSameKeysShareTheirNames() {
    Row first = read("{\"a\": 1, \"b\": {\"c\": 2}}");

    assertThat(read("{\"b\": 1, \"a\": 2}").keySet()).containsExactly("b", "a");
    assertThat(read("{\"a\": 3, \"b\": 4}").names()).isSameAs(first.names());
  }

  @Test
  @Tag("bounded-memory")
  void keysThatNeverRepeatAreForgotten() {
    List<FieldNames> names = new ArrayList<>();
    for (long i = 0; i < 3_000; i++) {
      Row row = read("{\"k" + i + "\": " + i + "}");
      assertThat(row).isEqualTo(Row.of("k" + i, i));
      names.add(row.names());
    }

    // The quick parser keeps the first few keys, and leaves all others to the cache of names.
    assertThat(read("{\"k100\": 1}").names()).isNotSameAs(names.get(100));
  }

  @Test
  @Tag("bounded-memory")
  void longKeysThatNeverRepeatAreNotKept() {
    String padding = "k".repeat(40_000);
    Reference<String> first =
        new WeakReference<>(read("{\"" + padding + "\": 1}").names().asList().getFirst());
    for (int i = 0; i < 100; i++) {
      read("{\"" + padding + i + "\": 1}");
    }
    System.gc();

    assertThat(first.refersTo(null)).isTrue();
  }

  @Test
  void aMistakeInADocumentIsPlacedByItsLine() {
    assertThat(faultOf("{\n  \"a\": 1\n  \"b\": 2\n}".getBytes(UTF_8)))
        .hasMessageContaining("character 3 of its line 3");
  }

  @ParameterizedTest
  @Tag("safe-output")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"secret": 1, "secret": 2}            | same key twice
          {"a": {"secret": 1, "secret": 1}}     | same key twice
          {"a": 1} secret                       | more text follows
          {"a": 1}{"secret": 2}                 | more text follows
          {"secret": 1},                        | JSON array
          ["secret", 1]                         | JSON array
          [                                     | JSON array
          {                                     | cut short
          "secret": 1,                          | pretty-printed
          null                                  | not a JSON object
          ''                                    | not a JSON object
          {"a": "secret                         | cut short
          {"a": [1,                             | cut short
          {"a": 1,                              | cut short
          {"a": secret}                         | not valid JSON near character
          {"a": NaN}                            | must be in quotes
          {"a": -Infinity, "b": 1}              | must be in quotes
          {"a": "\tsecret"}                    | control character
          {"a": 'secret'}                       | double quotes
          {"a": 1, }                            | a comma
          ]                                     | JSON array
          // secret                             | no comments
          {"a": [[[["secret"]]]]}               | max_depth (4)
          {"a": 1e999999999}                    | exponent
          {"a": 1e99999999999}                  | exponent
          """)
  void badInputNamesItsCauseWithoutQuotingTheRecord(String json, String cause) {
    WeirException fault = faultOf(json.getBytes(UTF_8));

    assertThat(fault.field(ErrorField.REASON)).contains(cause);
    assertThat(fault.render(true)).doesNotContain("secret");
    assertThat(fault.field(ErrorField.MESSAGE)).as("the words of the parser").isNull();
  }

  @ParameterizedTest
  @Tag("exact-values")
  @ValueSource(strings = {"é", "\300\200", "\355\240\200", "\364\220\200\200", "\342\202"})
  void invalidUtf8IsNeverReplaced(String bytes) {
    assertThat(faultOf(("{\"a\": \"" + bytes + "\"}").getBytes(ISO_8859_1)))
        .hasMessageContaining("not of its encoding");
  }

  @Test
  void bareCarriageReturnsAreNamed() {
    assertThat(faultOf("{}\r{}".getBytes(UTF_8))).hasMessageContaining("carriage return");
  }

  @Test
  void utf16IsNamed() {
    assertThat(faultOf("{\"a\": 1}".getBytes(UTF_16))).hasMessageContaining("UTF-16");
    assertThat(faultOf("{\"a\": 1}".getBytes(UTF_16LE))).hasMessageContaining("UTF-16");
  }

  @Test
  void inputIsReadUpToTheLimitsAndNoFurther() {
    String text = "x".repeat(100_000 - 8);

    assertThat(read("{\"a\":\"" + text + "\"}")).containsEntry("a", text);
    assertThat(read("{\"a\": [[[]]]}")).containsEntry("a", List.of(List.of(List.of())));
    assertThat(faultOf(("{\"a\": \"" + text + "\"}").getBytes(UTF_8)))
        .hasMessageContaining("max_record_size");
    assertThat(faultOf(("{\"a\": " + "9".repeat(2_000) + "}").getBytes(UTF_8)))
        .hasMessageContaining("too long");
  }
}
