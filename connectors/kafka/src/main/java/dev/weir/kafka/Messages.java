package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.nio.charset.CharsetEncoder;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Makes messages of rows, with a key and headers from their fields. For one thread at a time. */
final class Messages {
  /** A decimal with more places than this is written with an exponent. */
  private static final int MAX_PLAIN_SCALE = 100;

  private final String topic;
  private final CharsetEncoder utf8 = UTF_8.newEncoder();
  private final @Nullable Lookup key;
  private final List<Header> headers = new ArrayList<>();

  private record Header(String name, Lookup value) {}

  Messages(KafkaSinkSettings settings) {
    topic = settings.topic();
    key = settings.key() == null ? null : new Lookup(settings.key(), "key");
    settings
        .headers()
        .forEach((name, field) -> headers.add(new Header(name, new Lookup(field, "headers"))));
  }

  /** Refuses, before any data moves, a type that shows that one of the fields can never come. */
  void requireFieldsIn(Type.Struct type) {
    if (key != null) {
      key.requireIn(type);
    }
    headers.forEach(header -> header.value.requireIn(type));
  }

  /** Throws a record error if the row has no key, or a value that cannot be a key or header. */
  ProducerRecord<byte[], byte[]> of(Row row, byte[] value) {
    ProducerRecord<byte[], byte[]> message =
        key == null
            ? new ProducerRecord<>(topic, value)
            : new ProducerRecord<>(topic, keyOf(row, key), value);
    for (Header header : headers) {
      Object given = header.value.in(row);
      if (given != null) {
        message.headers().add(header.name, bytesOf(given, header.value.field));
      }
    }
    return message;
  }

  private byte[] keyOf(Row row, Lookup lookup) {
    Object value = lookup.in(row);
    if (value == null) {
      throw Errors.FIELD_MISSING
          .because("it is the message's key")
          .with(ErrorField.FIELD, lookup.field);
    }
    return bytesOf(value, lookup.field);
  }

  private byte[] bytesOf(Object value, String field) {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    String text = textOf(value);
    if (text == null || !utf8.canEncode(text)) {
      throw Errors.VALUE_INVALID
          .because("a key or header must be bytes, or a single value that UTF-8 can hold")
          .with(ErrorField.FIELD, field);
    }
    return text.getBytes(UTF_8);
  }

  /** As JSON has the value, without quotes; null for one that has parts. */
  private static @Nullable String textOf(Object value) {
    return switch (value) {
      case String text -> text;
      case Map<?, ?> _, Collection<?> _ -> null;
      case BigDecimal number when number.scale() >= 0 && number.scale() <= MAX_PLAIN_SCALE ->
          number.toPlainString();
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      default -> value.toString();
    };
  }

  /** Finds one field, and remembers its place for as long as rows have the same names. */
  private static final class Lookup {
    private final String field;
    private final String setting;
    private @Nullable FieldNames names;
    private int index;

    Lookup(String field, String setting) {
      this.field = field;
      this.setting = setting;
    }

    @Nullable Object in(Row row) {
      if (!row.names().equals(names)) {
        index = indexIn(row.names().asList());
        names = row.names();
      }
      return index < 0 ? null : row.valueAt(index);
    }

    void requireIn(Type.Struct type) {
      if (!type.open() && indexIn(type.fields().stream().map(Field::name).toList()) < 0) {
        throw Errors.SCHEMA_MISMATCH
            .because("is not a field of " + type)
            .with(ErrorField.SETTING, setting)
            .with(ErrorField.FIELD, field);
      }
    }

    /** The field of exactly this name, or else the only one that it binds to, or -1. */
    private int indexIn(List<String> candidates) {
      if (candidates.contains(field)) {
        return candidates.indexOf(field);
      }
      List<String> bound = candidates.stream().map(Field::bindingName).toList();
      int first = bound.indexOf(Field.bindingName(field));
      return first == bound.lastIndexOf(Field.bindingName(field)) ? first : -1;
    }
  }
}
