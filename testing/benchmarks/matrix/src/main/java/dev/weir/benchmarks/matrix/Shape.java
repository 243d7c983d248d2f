package dev.weir.benchmarks.matrix;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The kinds of record. Three stretch one of the first five to ten times its size, and the last is a
 * wide one in which each column is absent half of the time.
 */
enum Shape {
  TINY(50_000, Sample.Tiny.class),
  WIDE(5_000, Sample.Wide.class),
  NESTED(8_000, Sample.Nested.class),
  UNIQUE(20_000, Sample.Unique.class),
  LONG(1_000, Sample.Article.class),
  WIDER(500, Row.class),
  DEEPER(3_000, Row.class),
  LONGER(100, Sample.Article.class),
  SPARSE(1_000, Row.class);

  private static final List<String> WORDS =
      List.of("order", "the", "shipment", "of", "north", "invoice", "a", "delayed");

  /** Words that are not plain ASCII or need escaping. About one word in forty is one of them. */
  private static final List<String> RARE_WORDS = List.of("café", "“late”", "\"paid\"", "end.\n");

  /** N: the size of the smaller run. */
  final int records;

  /** What Java decodes it into: {@link Row} where nobody would write a record. */
  final Class<?> type;

  Shape(int records, Class<?> type) {
    this.records = records;
    this.type = type;
  }

  /** The same rows at each call, with ids from 0. */
  Stream<Row> rows(int count) {
    RandomGenerator random = new SplittableRandom(1);
    FieldNames names = FieldNames.of(fields(0, new SplittableRandom(1)).keySet());
    return LongStream.range(0, count)
        .mapToObj(id -> fields(id, random))
        .map(row -> this == SPARSE ? Row.copyOf(row) : Row.wrap(names, row.values().toArray()));
  }

  Row example() {
    return rows(1).findFirst().orElseThrow();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private Map<String, Object> fields(long id, RandomGenerator random) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("id", id);
    fields.put("name", this == UNIQUE ? token(random) : word(random));
    fields.put("amount", random.nextLong(1, 100_000));
    fields.putAll(
        switch (this) {
          case TINY -> Map.of();
          case WIDE, SPARSE -> columns(40, random);
          case WIDER -> columns(400, random);
          case NESTED -> Row.of("customer", customer(random), "lines", lines(random));
          case DEEPER -> Row.of("child", chain(39, random));
          case UNIQUE -> visit(random);
          case LONG -> Row.of("body", prose(4_000, random));
          case LONGER -> Row.of("body", prose(40_000, random));
        });
    if (this == SPARSE && id > 0) {
      fields.keySet().removeIf(name -> name.startsWith("c") && random.nextBoolean());
    }
    return fields;
  }

  private static Map<String, Object> columns(int width, RandomGenerator random) {
    Map<String, Object> columns = new LinkedHashMap<>();
    for (int i = 3; i < width; i++) {
      columns.put(
          "c" + i,
          switch (i % 4) {
            case 0 -> random.nextLong(1_000_000);
            case 1 -> word(random);
            case 2 -> fraction(random);
            default -> random.nextBoolean();
          });
    }
    return columns;
  }

  private static Row customer(RandomGenerator random) {
    Row point =
        Row.of("latitude", random.nextDouble(-90, 90), "longitude", random.nextDouble(-180, 180));
    Row address = Row.of("city", word(random), "point", point);
    return Row.of("email", token(random) + "@example.com", "address", address);
  }

  private static List<Row> lines(RandomGenerator random) {
    return Stream.generate(() -> List.of(word(random), word(random)))
        .map(tags -> Row.of("sku", word(random), "quantity", random.nextLong(20), "tags", tags))
        .limit(random.nextInt(1, 8))
        .toList();
  }

  private static Row chain(int depth, RandomGenerator random) {
    return depth == 1
        ? Row.of("label", word(random))
        : Row.of("label", word(random), "child", chain(depth - 1, random));
  }

  private static Row visit(RandomGenerator random) {
    String session = new UUID(random.nextLong(), random.nextLong()).toString();
    String url = "https://example.com/" + token(random) + "?q=" + token(random);
    Instant at = Instant.ofEpochMilli(1_700_000_000_000L + random.nextLong(1L << 34));
    return Row.of("session", session, "url", url, "at", at);
  }

  private static String prose(int length, RandomGenerator random) {
    StringBuilder text = new StringBuilder("Dear");
    while (text.length() < length) {
      int pick = random.nextInt(40 * RARE_WORDS.size());
      text.append(' ')
          .append(pick < RARE_WORDS.size() ? RARE_WORDS.get(pick) : WORDS.get(pick % WORDS.size()));
    }
    return text.toString();
  }

  private static String word(RandomGenerator random) {
    return WORDS.get(random.nextInt(WORDS.size()));
  }

  private static String token(RandomGenerator random) {
    return HexFormat.of().toHexDigits(random.nextLong());
  }

  private static double fraction(RandomGenerator random) {
    return random.nextInt(10_000_000) / 1e4;
  }
}
