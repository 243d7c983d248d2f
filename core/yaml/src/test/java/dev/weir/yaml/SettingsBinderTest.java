package dev.weir.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.config.Setting;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.type.Type;
import dev.weir.clickhouse.ClickHouseSettings;
import dev.weir.clickhouse.ClickHouseSettings.Shard;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class SettingsBinderTest extends YamlCase {
  record Kinds(
      @Nullable List<String> texts,
      @Nullable Set<Integer> numbers,
      @Nullable Map<String, Type> types,
      @Nullable Boolean flag,
      @Nullable Double share,
      @Nullable Character mark,
      @Nullable Duration linger,
      @Setting(value = "A size.", size = true) @Nullable Long maxSize,
      @Nullable ErrorPolicy onError,
      @Nullable Path path,
      @Nullable Charset encoding,
      @Nullable ZoneId zone,
      @Nullable RowFormat format) {}

  record Pair(String left, int right) {}

  @Test
  void settingGivesAValueItsType() {
    Kinds kinds =
        bind(
            Kinds.class,
            """
            texts: [007, no, 1.50, null]
            numbers: 1_000
            types: { id: int }
            flag: true
            share: 0.25
            mark: ;
            linger: 1h30m
            max_size: 1.5KiB
            on_error: to_error
            path: in/../*.csv
            encoding: latin1
            zone: Europe/Berlin
            format: ~
            """);

    assertThat(kinds)
        .isEqualTo(
            new Kinds(
                List.of("007", "no", "1.50", "null"),
                Set.of(1000),
                Map.of("id", Type.INT64),
                true,
                0.25,
                ';',
                Duration.ofMinutes(90),
                1536L,
                ErrorPolicy.TO_ERROR,
                folder.resolve("*.csv"),
                ISO_8859_1,
                ZoneId.of("Europe/Berlin"),
                null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"format: lines", "format: { lines: {} }", "format:\n  lines:"})
  void formatNeedsOnlyItsName(String text) {
    assertThat(bind(Kinds.class, text).format().fileExtension()).isEqualTo("jsonl");
  }

  @Tag("safe-output")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          numbers: 2147483648 | whole number
          numbers: 1.5 | whole number
          numbers: 1e999999999 | whole number
          flag: hunter2 | true or false
          share: 1e999 | a number
          mark: hunter2 | one character
          linger: 5 | with its unit
          linger: 5M | with its unit
          linger: 999999999999d | with its unit
          max_size: 0.5B | number of bytes
          max_size: 5mb | number of bytes
          on_error: to-eror | Did you mean to_error?
          encoding: hunter2 | an encoding
          zone: hunter2 | a time zone
          path: [a, b] | single value
          types: hunter2 | keys with values
          types: { a: decmal } | Did you mean decimal?
          types: { a: "decimal(2,3)" } | after the point
          types: { a: int(4) } | takes no number
          types: { a: time(10) } | 0 to 9
          format: line | Did you mean lines?
          maxSize: 1 | Did you mean max_size?
          lingre: 1s | Did you mean linger?
          colour: red | Use one of: texts, numbers
          { path:hunter2 } | Did you mean path?
          """)
  void wrongValueIsExplainedButNotQuoted(String text, String message) {
    bind(Kinds.class, text);

    assertThat(onlyProblem()).contains(message, "line: 1").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int | int64
          UInt8 | uint8
          float | float64
          decimal | decimal
          decimal(18,2) | decimal(18, 2)
          decimal( 9 ) | decimal(9, 0)
          timestamp | instant(9)
          timestamp(3) | instant(3)
          local_timestamp(0) | local date-time(0)
          bytes(16) | bytes(16)
          """)
  void typesHaveNames(String name, String type) {
    assertThat(TypeNames.parse(name)).hasToString(type);
  }

  @Test
  void everyMissingKeyIsReported() {
    assertThat(bind(Pair.class, "{}")).isNull();
    assertThat(found()).containsExactly("null left missing", "null right missing");
  }

  @Test
  void misspeltKeyIsNotAlsoMissing() {
    bind(Pair.class, "lfet: a\nright: 1");

    assertThat(found()).containsExactly("1 lfet invalid");
  }

  @Test
  void unsetVariableIsTheOnlyProblemOfItsKey() {
    bind(ClickHouseSettings.class, "url: ${URL}\ntable: t\nwrites_in_flight: ${WRITES}");

    assertThat(found()).containsExactly("1 url missing", "3 writes_in_flight missing");
  }

  @Test
  void keysThatAreLeftOutKeepTheConnectorsDefaults() {
    ClickHouseSettings settings =
        bind(
            ClickHouseSettings.class,
            """
            shards:
              - replicas: [http://a1:8123, http://a2:8123]
              - { replicas: "http://b:8123", weight: 2 }
            shard_by: id
            table: t
            user:
            password: 007
            batch: { max_bytes: 1MiB }
            settings: { insert_quorum: 2 }
            """);

    assertThat(settings.shards())
        .containsExactly(
            Shard.of("http://a1:8123", "http://a2:8123"), Shard.of("http://b:8123").withWeight(2));
    assertThat(settings.user()).isEqualTo("default");
    assertThat(settings.password().reveal()).isEqualTo("007");
    assertThat(settings.batch()).isEqualTo(new Batching(250_000, 1 << 20, Duration.ofSeconds(1)));
    assertThat(settings.settings()).isEqualTo(Map.of("insert_quorum", "2"));
  }

  @Test
  void everyObjectionOfAConstructorIsAtItsKey() {
    bind(
        ClickHouseSettings.class,
        """
        url: http://localhost:8123
        table: t
        batch:
          linger: 1s
          max_rows: 0
        connect_timeout: 0s
        writes_in_flight: 0
        """);

    assertThat(found())
        .containsExactly(
            "5 batch.max_rows invalid", "6 connect_timeout invalid", "7 writes_in_flight invalid");
  }

  @Test
  void objectionInsideAListIsAtItsItem() {
    bind(ClickHouseSettings.class, "table: t\nshards:\n  - weight: 1\n  - replicas: nowhere");

    assertThat(found())
        .containsExactly("3 shards[0].replicas missing", "4 shards[1].replicas invalid");
  }

  private <T> T bind(Class<T> type, String text) {
    return new SettingsBinder(problems).bind(parse(text), type);
  }
}
