package dev.weir.steps.expression;

import dev.weir.api.source.Change;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The variable {@code meta}. Only the field that an expression names is built. */
final class MetaValues {
  private static final Type.Struct POSITION =
      Type.Struct.of(
          Field.of("topic", Type.TEXT),
          Field.of("file", Type.TEXT),
          Field.of("partition", Type.INT64).orNull(),
          Field.of("offset", Type.INT64),
          Field.of("line", Type.INT64).orNull());

  static final Type.Struct TYPE =
      Type.Struct.of(
          Field.of("key", Type.BYTES).orNull(),
          Field.of("headers", new Type.MapOf(Type.TEXT, Type.BYTES, true)),
          Field.of("position", POSITION),
          Field.of("time", new Type.Timestamp(9)).orNull(),
          Field.of("operation", Type.TEXT).orAbsent(),
          Field.of("table", Type.TEXT).orAbsent(),
          Field.of("row_key", Type.Struct.OPEN).orAbsent(),
          Field.of("version", Type.INT64).orAbsent());

  private static final FieldNames NAMES = FieldNames.of(Names.of(TYPE));

  /** The fields that {@code meta} has outside a change stream. */
  private static final FieldNames MESSAGE_NAMES =
      FieldNames.of(NAMES.asList().subList(0, NAMES.indexOf("operation")));

  private static final FieldNames POSITION_NAMES = FieldNames.of(Names.of(POSITION));
  private static final int MAX_PARTITION_DIGITS = 9;

  private MetaValues() {}

  static boolean has(String name) {
    return NAMES.indexOf(name) >= 0;
  }

  /** One field, or all of them if there is no name. */
  static @Nullable Object get(Supplier<Meta> current, @Nullable String name) {
    Meta meta = current.get();
    Change change = meta.change();
    return switch (name) {
      case "key" -> meta.key();
      case "headers" -> headers(meta);
      case "position" -> position(meta);
      case "time" -> meta.timestamp();
      case "operation" -> change == null ? null : change.operation().toString();
      case "table" -> change == null ? null : change.table();
      case "row_key" -> change == null ? null : change.key();
      case "version" -> change == null ? null : change.version();
      case null, default -> {
        FieldNames names = change == null ? MESSAGE_NAMES : NAMES;
        yield Row.wrap(names, names.asList().stream().map(each -> get(current, each)).toArray());
      }
    };
  }

  private static Object headers(Meta meta) {
    Map<String, byte @Nullable []> headers = new LinkedHashMap<>();
    for (Meta.Header header : meta.headers()) {
      headers.put(header.name(), header.value());
    }
    return Collections.unmodifiableMap(headers);
  }

  private static Row position(Meta meta) {
    String stream = meta.lane().stream();
    Long line = meta.line() == 0 ? null : meta.line();
    return Row.wrap(
        POSITION_NAMES,
        new @Nullable Object[] {
          stream, stream, partition(meta.lane().part()), meta.offset(), line
        });
  }

  /** A file's lane has an identity in place of a number. */
  private static @Nullable Long partition(String part) {
    boolean isNumber =
        !part.isEmpty()
            && part.length() <= MAX_PARTITION_DIGITS
            && part.chars().allMatch(Character::isDigit);
    return isNumber ? Long.valueOf(part) : null;
  }
}
