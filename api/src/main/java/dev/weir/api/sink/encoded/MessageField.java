package dev.weir.api.sink.encoded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A field that a setting names to travel beside a message's body, such as its key. For one thread
 * at a time: it remembers the field's place for as long as rows have the same names.
 */
public final class MessageField {
  /** A decimal with more places than this is written with an exponent. */
  private static final int MAX_PLAIN_SCALE = 100;

  private final String field;
  private final String setting;
  private final CharsetEncoder utf8 = UTF_8.newEncoder();
  private @Nullable FieldNames names;
  private int index;

  public MessageField(String field, String setting) {
    this.field = field;
    this.setting = setting;
  }

  /** Refuses, before any data moves, a type that shows that the field can never come. */
  public void requireIn(Type.Struct type) {
    if (!type.open() && indexIn(type.fields().stream().map(Field::name).toList()) < 0) {
      throw Errors.SCHEMA_MISMATCH
          .because("is not a field of " + type)
          .with(ErrorField.SETTING, setting)
          .with(ErrorField.FIELD, field);
    }
  }

  /** Bytes as they are, and any other value as its text in UTF-8; null if absent or null. */
  public byte @Nullable [] bytesIn(Row row) {
    return switch (valueIn(row)) {
      case null -> null;
      case byte[] bytes -> bytes;
      case Object value -> textOf(value).getBytes(UTF_8);
    };
  }

  /** The value as JSON has it, without quotes, and bytes as UTF-8; null if absent or null. */
  public @Nullable String textIn(Row row) {
    Object value = valueIn(row);
    return value == null ? null : textOf(value);
  }

  /** Passes on what was found in a row. Null is a record error. */
  public <T> T required(@Nullable T found) {
    if (found == null) {
      throw Errors.FIELD_MISSING
          .because("it is the message's " + setting)
          .with(ErrorField.FIELD, field);
    }
    return found;
  }

  /** The record error for a value that a message cannot carry. */
  public WeirException invalid(String reason) {
    return Errors.VALUE_INVALID.because(reason).with(ErrorField.FIELD, field);
  }

  private String textOf(Object value) {
    return switch (value) {
      case String text when utf8.canEncode(text) -> text;
      case String _, Map<?, ?> _, Collection<?> _ -> throw hasNoText();
      case byte[] bytes -> decode(bytes);
      case BigDecimal number when number.scale() >= 0 && number.scale() <= MAX_PLAIN_SCALE ->
          number.toPlainString();
      case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      default -> value.toString();
    };
  }

  private String decode(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      throw hasNoText();
    }
  }

  private WeirException hasNoText() {
    return invalid("a field of `" + setting + "` must be a single value that UTF-8 can hold");
  }

  private @Nullable Object valueIn(Row row) {
    if (!row.names().equals(names)) {
      index = indexIn(row.names().asList());
      names = row.names();
    }
    return index < 0 ? null : row.valueAt(index);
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
