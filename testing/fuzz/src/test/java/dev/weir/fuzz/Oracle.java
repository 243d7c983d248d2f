package dev.weir.fuzz;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.replay.StoredTargets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.TimePeriod;
import org.apache.avro.util.Utf8;

/** Judges what one input leads to: a value, or a refusal with a code of the right kind. */
public final class Oracle {
  public static final String RECORD = "record.";
  public static final String SCHEMA = "core.schema.mismatch";
  public static final String CONFIGURATION = "core.configuration.";
  public static final String PROTOCOL = "protocol.";
  public static final String STATE = "storage.state.corrupted";

  private final List<WeirException> refusals = new ArrayList<>();

  /** Something that reads input. */
  public interface Action<T> {
    T get() throws IOException;
  }

  /** The result, or null after a refusal whose code starts in one of these ways. */
  public <T> T attempt(Action<T> action, String... codes) throws IOException {
    try {
      return action.get();
    } catch (WeirException refusal) {
      requireCode(refusal, codes);
      refusals.add(refusal);
      return null;
    }
  }

  List<WeirException> refusals() {
    return refusals;
  }

  public static void requireSame(Object actual, Object expected) {
    if (!Objects.equals(comparable(actual), comparable(expected))) {
      throw new AssertionError(comparable(actual) + " should be " + comparable(expected));
    }
  }

  /** Whatever has been decoded may fail later, and its error record must then open again. */
  public static void requireStorable(Object value) {
    StoredTargets.writeAndRead(Row.of("current", Binder.plainValue(value)));
  }

  private static void requireCode(WeirException refusal, String... codes) {
    if (Arrays.stream(codes).noneMatch(refusal.code()::startsWith)) {
      throw refusal;
    }
    for (Throwable other : refusal.getSuppressed()) {
      requireCode((WeirException) other, codes);
    }
  }

  /** Takes away the differences in how libraries hold the same value. */
  private static Object comparable(Object value) {
    Map<Object, Object> entries = new HashMap<>();
    return switch (value) {
      case null -> null;
      case Integer number -> Long.valueOf(number.longValue());
      case Utf8 _, GenericData.EnumSymbol _ -> value.toString();
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case GenericFixed fixed -> ByteBuffer.wrap(fixed.bytes());
      case TimePeriod period ->
          Map.of(
              "months", period.getMonths(), "days", period.getDays(), "millis", period.getMillis());
      case List<?> list -> list.stream().map(Oracle::comparable).toList();
      case Map<?, ?> map -> {
        map.forEach((key, item) -> entries.put(comparable(key), comparable(item)));
        yield withoutTypeName(entries);
      }
      case GenericRecord record -> {
        for (Schema.Field field : record.getSchema().getFields()) {
          entries.put(field.name(), comparable(record.get(field.pos())));
        }
        yield withoutTypeName(entries);
      }
      default -> value;
    };
  }

  /** Weir names the record of an Avro union in a field, where Apache's has its schema. */
  private static Object withoutTypeName(Map<Object, Object> entries) {
    entries.keySet().removeIf(key -> key instanceof String name && name.matches("_+type"));
    return entries;
  }
}
