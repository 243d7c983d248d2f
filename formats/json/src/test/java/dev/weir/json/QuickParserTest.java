package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.format.Tape;
import dev.weir.api.format.TapeLayout;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class QuickParserTest {
  private static final List<String> KEYS =
      List.of(
          "a",
          "id",
          "",
          "é",
          "a\\u0062",
          "ab",
          "a_rather_long_key",
          "a_rather_long_kez",
          "a_rather-long_key",
          "a_key_that_is_longer_than_three_words",
          "a_key_that_is_longer_than_thre3_words",
          "\\u00e9",
          "skipped",
          "skipped too");
  private static final List<String> SCALARS =
      List.of(
          "0",
          "-0",
          "7",
          "-12",
          "0.50",
          "-0.0",
          "123456789012345678",
          "9223372036854775808",
          "9223372036854775807",
          "-9223372036854775808",
          "-9223372036854775809",
          "92233720368547758.08",
          "123456789012345678901234567890.5e-3",
          "-0.00012345678901234567",
          "12345678",
          "1234567.123456789",
          "1e3",
          "0E+5",
          "-1.50e-007",
          "true",
          "false",
          "null",
          "\"\"",
          "\"plain text, longer than a word\"",
          "\"é😀\"",
          "\"\\u0000\\u007f\\u0080\\u07ff\\u0800\\uffff\\ud83d\\ude00\\udbff\\udfff\"",
          "\"" + "“é”\\t\\b\\f\\r\\n\\\"\\\\\\/".repeat(20) + "\"",
          "\"! #\uFFFD\"");
  private static final List<String> ODDITIES =
      List.of("1e1000", "1e10001", "1".repeat(1_001), "\"\\ud83d\"", "\"\\ude00\\n\"", "01", "1.");
  private static final byte[] NOISE = "{}[]\",:\\.-+0e1 tnu\n\0\037é😀".getBytes(UTF_8);
  private static final int MAX_DEPTH = 4;
  private static final String SKIPPED = "skipped";

  private final JsonReader jackson = new JsonReader(JsonSettings.DEFAULT.withMaxDepth(MAX_DEPTH));
  private final RowParser rows = new RowParser(new KeyTree(null));
  private final Tape tape = new Tape();
  private final Random random = new Random(1);
  private TapeLayout layout;
  private TapeParser parser;
  private boolean isOrdinary;

  @Test
  @Tag("exact-values")
  void ordinaryInputNeedsNoSecondParser() {
    isOrdinary = true;
    for (int i = 0; i < 20_000; i++) {
      renewLayoutAt(i);
      byte[] json = (space() + object(1) + space()).getBytes(UTF_8);
      ByteBuffer bytes = amongOtherBytes(json, json.length);
      Row expected = jackson.readWithJackson(bytes);

      assertSame(rows.parse(bytes, MAX_DEPTH), expected);
      assertThat(readTape(bytes)).isEqualTo(partsOf(expected, layout));
    }
  }

  @Test
  @Tag("exact-values")
  void whateverTheyGiveIsWhatJacksonGives() {
    int parsed = 0;
    for (int i = 0; i < 100_000; i++) {
      renewLayoutAt(i);
      byte[] json = object(1).getBytes(UTF_8);
      for (int flips = random.nextInt(3); flips > 0; flips--) {
        json[random.nextInt(json.length)] = NOISE[random.nextInt(NOISE.length)];
      }
      ByteBuffer bytes =
          amongOtherBytes(
              json, random.nextInt(10) == 0 ? random.nextInt(json.length) : json.length);
      Row row = rows.parse(bytes, MAX_DEPTH);
      if (row != null) {
        assertSame(row, jackson.readWithJackson(bytes));
      }
      Object onTape = readTape(bytes);
      if (onTape != null) {
        parsed++;
        assertThat(onTape).isEqualTo(partsOf(jackson.readWithJackson(bytes), layout));
      }
    }
    assertThat(parsed).isGreaterThan(5_000);
  }

  @Test
  @Tag("bounded-memory")
  void keysThatAreDataAreReadButNotKept() {
    List<String> asked = new ArrayList<>();
    use(new TapeLayout(0, Map.of(), key -> !key.equals("a") || asked.add(key), null, 2, 0));
    for (int i = 0; i < 50_000; i++) {
      ByteBuffer bytes = bytesOf("{\"a\":1,\"k" + i + "\":1}");

      assertThat(rows.parse(bytes, MAX_DEPTH)).isEqualTo(Row.of("a", 1L, "k" + i, 1L));
      assertThat(readTape(bytes)).isEqualTo(Map.of());
    }
    assertThat(asked).as("the cache has been emptied a few times").hasSizeBetween(2, 50);
  }

  @Test
  void repeatedKeyIsFoundInALargeObjectThatIsSkipped() {
    use(new TapeLayout(0, Map.of(), _ -> true, null, 2, 0));
    String members =
        IntStream.range(0, 20_000).mapToObj(i -> "\"k" + i + "\":{\"k0\":1}").collect(joining(","));

    assertThat(readTape(bytesOf("{\"a\":{" + members + "}}"))).isEqualTo(Map.of());
    assertThat(readTape(bytesOf("{\"a\":{" + members + ",\"\\u006b0\":1}}"))).isNull();
  }

  @Test
  void keyThatTheLayoutNeitherHasNorSkipsNeedsTheGeneralPath() {
    use(new TapeLayout(0, Map.of(), SKIPPED::equals, null, 2, 0));

    assertThat(readTape(bytesOf("{\"skipped\":1}"))).isEqualTo(Map.of());
    assertThat(readTape(bytesOf("{\"skipped\":1,\"other\":1}"))).isNull();
  }

  private static void assertSame(Row actual, Row expected) {
    assertThat(actual).isEqualTo(expected).hasToString(expected.toString());
  }

  private static ByteBuffer bytesOf(String json) {
    return ByteBuffer.wrap(json.getBytes(UTF_8));
  }

  /** The first bytes of the JSON, in an array that may have the rest of it and more. */
  private ByteBuffer amongOtherBytes(byte[] json, int length) {
    int before = random.nextInt(3);
    byte[] array = new byte[before + json.length + random.nextInt(2) * 20];
    Arrays.fill(array, NOISE[random.nextInt(NOISE.length)]);
    System.arraycopy(json, 0, array, before, json.length);
    ByteBuffer bytes = ByteBuffer.wrap(array, before, length);
    return random.nextBoolean() ? bytes : bytes.slice();
  }

  private void renewLayoutAt(int record) {
    if (record % 100 == 0) {
      use(layout(new int[] {0}, 1));
    }
  }

  private void use(TapeLayout root) {
    layout = root;
    parser = new TapeParser(tape, root);
  }

  /** {@code words} has the size of the frame so far. */
  private TapeLayout layout(int[] words, int depth) {
    int offset = words[0];
    words[0] += 2;
    Map<String, TapeLayout> fields = null;
    if (depth == 1 || (depth < MAX_DEPTH && random.nextBoolean())) {
      fields = new HashMap<>();
      for (String key : KEYS) {
        if (!key.startsWith(SKIPPED) && random.nextInt(3) > 0) {
          fields.put(key, layout(words, depth + 1));
        }
      }
    }
    TapeLayout element =
        depth <= MAX_DEPTH && random.nextBoolean() ? layout(new int[] {1}, depth + 1) : null;
    return new TapeLayout(offset, fields, _ -> true, element, words[0], 0);
  }

  /** The record as the tape has it, or null if it needs the general path. */
  private Object readTape(ByteBuffer bytes) {
    tape.reset(layout.frameWords());
    try {
      parser.parse(bytes, MAX_DEPTH);
    } catch (Tape.Fallback _) {
      return null;
    }
    return valueAt(0, layout);
  }

  private Object valueAt(int frame, TapeLayout place) {
    int tag = (int) tape.words()[frame + place.offset()];
    long bits = tape.words()[frame + place.offset() + 1];
    return switch (tag) {
      case Tape.NULL -> null;
      case Tape.BOOL -> bits == 1;
      case Tape.LONG -> bits;
      case Tape.TEXT -> tape.string(bits);
      case Tape.OBJECT -> new Whole(tape.object(tag, bits));
      case Tape.STRUCT -> {
        Map<String, Object> fields = new HashMap<>();
        place
            .fields()
            .forEach(
                (name, field) -> {
                  if (tape.words()[frame + field.offset()] != Tape.ABSENT) {
                    fields.put(name, valueAt(frame, field));
                  }
                });
        yield fields;
      }
      case Tape.LIST ->
          IntStream.iterate((int) bits, at -> at != 0, at -> (int) tape.words()[at])
              .mapToObj(at -> valueAt(at, place.element()))
              .toList();
      default -> BigDecimal.valueOf(bits, tag - Tape.DECIMAL);
    };
  }

  /** A value that lies on the tape as a plain object. */
  private record Whole(Object value, String inOrder) {
    Whole(Object value) {
      this(value, value.toString());
    }
  }

  /** What the tape should have of a plain value. */
  private static Object partsOf(Object value, TapeLayout place) {
    return switch (value) {
      case Row row when place.fields() != null -> {
        Map<String, Object> fields = new HashMap<>(row);
        fields.keySet().retainAll(place.fields().keySet());
        fields.replaceAll((name, field) -> partsOf(field, place.fields().get(name)));
        yield fields;
      }
      case List<?> list when place.element() != null ->
          list.stream().map(element -> partsOf(element, place.element())).toList();
      case BigDecimal number
          when number.scale() >= 0 && number.unscaledValue().abs().bitLength() < Long.SIZE ->
          number;
      case Row _, List<?> _, BigDecimal _, BigInteger _ -> new Whole(value);
      case null, default -> value;
    };
  }

  private String object(int depth) {
    StringJoiner members = new StringJoiner(space() + "," + space(), "{" + space(), space() + "}");
    Set<String> names = new HashSet<>();
    for (int count = random.nextInt(5); count > 0; count--) {
      String key = pick(KEYS);
      if (names.add(key.replace("\\u0062", "b").replace("\\u00e9", "é")) || !isOrdinary) {
        members.add("\"" + key + "\"" + space() + ":" + space() + value(depth));
      }
    }
    return members.toString();
  }

  private String value(int depth) {
    return switch (depth >= (isOrdinary ? MAX_DEPTH : MAX_DEPTH + 1) ? 9 : random.nextInt(8)) {
      case 0, 1 -> object(depth + 1);
      case 2 ->
          Stream.generate(() -> value(depth + 1))
              .limit(random.nextInt(3))
              .collect(joining(space() + "," + space(), "[" + space(), space() + "]"));
      default -> pick(!isOrdinary && random.nextInt(20) == 0 ? ODDITIES : SCALARS);
    };
  }

  private String space() {
    return random.nextInt(8) > 0 ? "" : pick(List.of(" ", "\r\n\t  "));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
