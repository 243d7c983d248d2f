package dev.weir.kafka;

import static dev.weir.kafka.Failures.failureOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.message.MessageField;
import dev.weir.toolkit.message.MessageFields;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink decides without a broker. */
final class KafkaSinkSettingsTest {
  private final KafkaSinkSettings.Builder settings =
      KafkaSinkSettings.builder().brokers("127.0.0.1:9092").topic("orders").key("order_id");
  private final MessageFields messageFields = new MessageFields("order_id", Map.of("h", "note"));

  private String keyOf(Object... fields) {
    return new String(messageFields.keyOf(Row.of(fields), MessageField::bytesIn), UTF_8);
  }

  @Test
  @Tag("exact-values")
  void aKeyIsItsBytesOrItsTextWhereverItsFieldIs() {
    assertThat(keyOf("order_id", new byte[] {'a'})).isEqualTo("a");
    assertThat(keyOf("other", 1L, "orderId", new BigDecimal("0.00000010"))).isEqualTo("0.00000010");
    assertThat(keyOf("orderId", 1L, "order_id", LocalTime.NOON)).isEqualTo("12:00:00");
  }

  @Test
  @Tag("exact-values")
  void aKeyThatIsMissingOrHasNoTextIsARecordError() {
    failureOf(Errors.FIELD_MISSING, () -> keyOf("order_id", null));
    failureOf(Errors.FIELD_MISSING, () -> keyOf("orderId", 1L, "ORDERID", 2L));
    failureOf(Errors.VALUE_INVALID, () -> keyOf("order_id", List.of(1L)));
    failureOf(Errors.VALUE_INVALID, () -> keyOf("order_id", "\uD83D"));
  }

  @Test
  void aNullHeaderIsLeftOut() {
    Map<String, byte[]> headers = new HashMap<>();
    messageFields.<byte[]>forEachHeader(
        Row.of("order_id", 1L, "note", null), MessageField::bytesIn, headers::put);

    assertThat(headers).isEmpty();
  }

  @Test
  void aFieldThatTheRecordsLackIsFoundBeforeDataMoves() {
    Type.Struct type = Type.Struct.of(Field.of("orderId", Type.INT64));

    assertThat(failureOf(Errors.SCHEMA_MISMATCH, () -> messageFields.requireIn(type)))
        .hasMessageContainingAll("headers", "note");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ev_{{type}}", "ev_${type}", "ev-%Y-%m"})
  void aTopicThatLooksLikeATemplateIsRefusedNamingWhatToDo(String topic) {
    assertThat(failureOf(Errors.CONFIGURATION_INVALID, settings.topic(topic)::build).render(false))
        .contains("topic", "sinks", "when");
  }

  @ParameterizedTest
  @CsvSource({"acks, 1", "enable.idempotence, false", "transactional.id, a", "linger.ms, soon"})
  @Tag("at-least-once")
  void unsafeAndMalformedPropertiesAreRefusedByName(String name, String value) {
    assertThat(
            failureOf(
                Errors.CONFIGURATION_INVALID, settings.properties(Map.of(name, value))::build))
        .hasMessageContaining("properties." + name);
  }
}
