package dev.weir.toolkit.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.text.Nearest;
import dev.weir.toolkit.text.ValueText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A field of the row that a setting uses as a message's key, header or topic. Not thread-safe: it
 * caches the field's position for as long as rows have the same names.
 */
public final class MessageField {
  private final String field;
  private final String setting;

  private @Nullable FieldNames names;
  private int index;

  public MessageField(String field, String setting) {
    this.field = field;
    this.setting = setting;
  }

  /** Throws at start if records of this type can never have the field. */
  public void requireIn(Type.Struct type) {
    List<String> known = type.fields().stream().map(Field::name).toList();
    if (!type.open() && FieldNames.of(known).boundTo(field) < 0) {
      throw Errors.SCHEMA_MISMATCH
          .because("the records have no such field")
          .with(ErrorField.REMEDY, Nearest.fieldAdvice(field, known))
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

  /** Returns the value, or throws a record error if it is null. */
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
      case String text when Encodings.isUnicode(text) -> text;
      case String _, Map<?, ?> _, Collection<?> _ -> throw hasNoText();
      case byte[] bytes -> decode(bytes);
      default -> ValueText.of(value);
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
      index = row.names().boundTo(field);
      names = row.names();
    }
    return index < 0 ? null : row.valueAt(index);
  }
}
