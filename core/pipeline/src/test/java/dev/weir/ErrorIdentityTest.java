package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.errors.ValueTypes;
import dev.weir.json.Json;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.testkit.MemorySource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What makes an error record the same one, and what it keeps through being stored. */
final class ErrorIdentityTest extends PipelineFixture {
  private volatile boolean isFixed;

  @Test
  @Tag("no-silent-drop")
  void payloadsAtOnePositionAreTwoRecordsAndOneThatIsReadAgainIsOne() {
    finish(checked(MemorySource.of("{\"id\":1}")));
    finish(checked(MemorySource.of("{\"id\":2}")));
    finish(checked(MemorySource.of("{\"id\":2}")));
    isFixed = true;

    try (StoredErrors errors = checked(itemSource(0)).storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).delivered()).isEqualTo(2);
    }
    assertThat(sink.column("id")).containsExactly(1L, 2L);
  }

  @Test
  void keyAndHeadersTellEqualValuesApart() {
    byte[] value = "{\"id\":1}".getBytes(UTF_8);
    finish(checked(new MemorySource(1).add(0, null, value, List.of()).end()));
    finish(checked(new MemorySource(1).add(0, value, value, List.of()).end()));
    finish(
        checked(
            new MemorySource(1).add(0, null, value, List.of(new Meta.Header("h", value))).end()));

    assertThat(storedErrors()).extracting(ErrorRecord::id).hasSize(3).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource(names = {"BOTH", "CURRENT"})
  void currentValueIsReplayedWithItsPayloadsKey(ErrorContent content) {
    List<String> keys = new ArrayList<>();
    Pipeline<Row> pipeline =
        pipeline(
                new MemorySource(1)
                    .add(0, "k".getBytes(UTF_8), "{\"id\":1}".getBytes(UTF_8), List.of())
                    .end(),
                Row.class)
            .chain(
                (rows, context) ->
                    rows.tryMap(this::check, ErrorPolicy.TO_ERROR)
                        .inspect(_ -> keys.add(new String(context.meta().key(), UTF_8))),
                struct -> struct)
            .to(sink, Row.class)
            .errorContent(content);
    finish(pipeline);
    isFixed = true;

    try (StoredErrors errors = pipeline.storedErrors()) {
      ErrorRecord stored = storedErrors().getFirst();
      errors.replay(
          ReplayRequest.ALL.withEdits(
              List.of(stored.withContent(stored.headers(), stored.original(), Row.of("id", 2L)))));
    }

    assertThat(sink.column("id")).containsExactly(2L);
    assertThat(keys).containsExactly("k");
  }

  @Test
  @Tag("exact-values")
  void currentValueHasItsTypesOnceStoredAndOnceItsListsAreReordered() {
    finish(checked(itemSource(1)));
    ErrorRecord record = storedErrors().getFirst();
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      List<Object> list = Stream.generate(() -> randomValue(random, 3)).limit(3).toList();
      Row current = Row.of("list", list);

      Object read = throughJson(record.withContent(List.of(), null, current)).current();
      Object edited = Json.storedParser().apply(Json.text(Row.of("list", list.reversed())));

      assertThat(typed(read)).isEqualTo(typed(current));
      if (list.stream().map(Json::text).distinct().count() == list.size()) {
        assertThat(typed(ValueTypes.retype(edited, read)))
            .isEqualTo(typed(Row.of("list", list.reversed())));
      }
    }
  }

  @Test
  void editedValueGetsItsOldTypeIfItFits() {
    Row before = Row.of("at", Instant.EPOCH, "until", Instant.EPOCH, "rate", 1.5, "n", 1L);
    Row edit = Row.of("at", "2026-03-01T00:00:00Z", "until", "never", "rate", 2L, "n", "1");

    assertThat(ValueTypes.retype(edit, before))
        .isEqualTo(
            Row.of(
                "at",
                Instant.parse("2026-03-01T00:00:00Z"),
                "until",
                "never",
                "rate",
                2.0,
                "n",
                "1"));
  }

  private static ErrorRecord throughJson(ErrorRecord record) {
    return ErrorRows.fromRow(Json.storedParser().apply(Json.text(ErrorRows.toRow(record))));
  }

  private static Object randomValue(Random random, int depth) {
    List<Object> scalars =
        Arrays.asList(
            null,
            true,
            5L,
            BigInteger.valueOf(5),
            BigInteger.TWO.pow(70),
            0.1f,
            1e300,
            Double.NaN,
            new BigDecimal("7"),
            new BigDecimal("7.50"),
            new BigDecimal("1E+3"),
            "aGk=",
            "2026-03-01",
            "hi".getBytes(UTF_8),
            new UUID(1, 2),
            LocalDate.of(2026, 3, 1),
            LocalTime.NOON,
            Instant.ofEpochSecond(1, 5),
            LocalDateTime.of(2026, 3, 1, 0, 0),
            Duration.ofMillis(-1_500));
    Supplier<Object> inner = () -> randomValue(random, depth - 1);
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 1 -> Row.of("a", inner.get(), "map", inner.get());
      case 2 -> Stream.generate(inner).limit(random.nextInt(4)).toList();
      case 3 -> Collections.singletonMap(random.nextBoolean() ? "1" : (Object) 1L, inner.get());
      default -> scalars.get(random.nextInt(scalars.size()));
    };
  }

  /** The value with each part's type, and with bytes that can be compared. */
  private static Object typed(Object value) {
    return switch (value) {
      case null -> "null";
      case Map<?, ?> map ->
          List.of(
              map instanceof Row,
              typed(List.copyOf(map.keySet())),
              typed(new ArrayList<>(map.values())));
      case List<?> list -> list.stream().map(ErrorIdentityTest::typed).toList();
      default -> value.getClass().getSimpleName() + Json.text(value);
    };
  }

  private Pipeline<Item> checked(Source source) {
    return pipeline(source, Item.class)
        .chain((items, _) -> items.tryMap(this::check, ErrorPolicy.TO_ERROR))
        .to(sink, Item.class);
  }

  private <T> T check(T record) {
    if (!isFixed) {
      throw new IllegalArgumentException("bad");
    }
    return record;
  }
}
