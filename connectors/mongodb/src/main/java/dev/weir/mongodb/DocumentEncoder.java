package dev.weir.mongodb;

import static java.time.ZoneOffset.UTC;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.type.Row;
import dev.weir.mongodb.MongoSettings.Timestamps;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.bson.BsonBinary;
import org.bson.BsonBinaryWriter;
import org.bson.RawBsonDocument;
import org.bson.io.BasicOutputBuffer;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/** Encodes rows as BSON. A value that BSON cannot hold exactly is a record error. */
final class DocumentEncoder {
  static final String ID = "_id";

  private static final int MAX_BYTES = 16 << 20;
  private static final int MAX_DEPTH = 100;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private final @Nullable Timestamps timestamps;
  private final boolean isChangeStream;
  private final Set<String> omitted;
  private final BasicOutputBuffer buffer = new BasicOutputBuffer();
  private BsonBinaryWriter out = new BsonBinaryWriter(buffer);
  private boolean inId;

  DocumentEncoder(@Nullable Timestamps timestamps, boolean isChangeStream) {
    this.omitted =
        isChangeStream
            ? Set.of(ID, ChangeLayout.ByTarget.KEY, ChangeLayout.ByTarget.TARGET)
            : Set.of(ID);
    this.timestamps = timestamps;
    this.isChangeStream = isChangeStream;
  }

  /** Encodes a row with this {@code _id}, omitting the fields that the engine has added. */
  RawBsonDocument document(@Nullable Object id, Row row) {
    begin(id);
    List<String> names = row.names().asList();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (omitted.contains(name)) {
        continue;
      }
      if (name.startsWith("$")) {
        throw invalid("a document's field cannot start with $", "Rename the field.")
            .withinKey(name);
      }
      writeField(name, row.valueAt(i), 1);
    }
    return end();
  }

  /** A filter for one {@code _id}. {@code $eq} keeps the id from being parsed as an operator. */
  RawBsonDocument filter(@Nullable Object id) {
    begin(Row.of("$eq", id));
    return end();
  }

  private void begin(@Nullable Object id) {
    buffer.truncateToPosition(0);
    out = new BsonBinaryWriter(buffer);
    out.writeStartDocument();
    inId = true;
    writeField(ID, id, 1);
    inId = false;
  }

  private RawBsonDocument end() {
    out.writeEndDocument();
    if (buffer.getSize() > MAX_BYTES) {
      throw invalid("a document has at most 16 MiB", "Drop or shorten its large fields.");
    }
    return new RawBsonDocument(Arrays.copyOf(buffer.getInternalBuffer(), buffer.getSize()));
  }

  private void writeField(String name, @Nullable Object value, int depth) {
    try {
      if (name.indexOf(0) >= 0) {
        throw invalid("a name cannot hold the character U+0000", "Rename the field.");
      }
      out.writeName(Encodings.requireUnicode(name));
      write(value, depth);
    } catch (WeirException failure) {
      // Nested names may be map keys, which are record data and must stay out of the error's path.
      if (depth > 1) {
        throw failure;
      }
      throw isChangeStream ? failure.within(name) : failure.withinKey(name);
    }
  }

  private void write(@Nullable Object value, int depth) {
    switch (value) {
      case null -> out.writeNull();
      case String text -> out.writeString(Encodings.requireUnicode(text));
      case Long number -> out.writeInt64(number);
      case Boolean flag -> out.writeBoolean(flag);
      case Double number -> out.writeDouble(number);
      case Float number -> out.writeDouble(number);
      case BigInteger number when number.bitLength() < Long.SIZE ->
          out.writeInt64(number.longValue());
      case BigInteger number -> writeDecimal(new BigDecimal(number));
      case BigDecimal number -> writeDecimal(number);
      case byte[] bytes -> out.writeBinaryData(new BsonBinary(bytes));
      case UUID uuid -> out.writeBinaryData(new BsonBinary(uuid));
      case ObjectId id -> out.writeObjectId(id);
      case LocalDate date -> writeDate(date.atStartOfDay().toInstant(UTC));
      case Instant at when timestamps != Timestamps.TEXT -> writeDate(at);
      case LocalDateTime time when timestamps != Timestamps.TEXT -> writeDate(time.toInstant(UTC));
      case List<?> elements -> writeArray(elements, nextDepth(depth));
      case Map<?, ?> entries -> writeDocument(entries, nextDepth(depth));
      default -> out.writeString(ValueText.of(value));
    }
  }

  private void writeArray(List<?> elements, int depth) {
    out.writeStartArray();
    for (Object element : elements) {
      write(element, depth);
    }
    out.writeEndArray();
  }

  private void writeDocument(Map<?, ?> entries, int depth) {
    out.writeStartDocument();
    entries.forEach((name, value) -> writeField(ValueText.of(name), value, depth));
    out.writeEndDocument();
  }

  private void writeDecimal(BigDecimal number) {
    try {
      out.writeDecimal128(new Decimal128(number));
    } catch (NumberFormatException _) {
      throw invalid("a BSON decimal has at most 34 digits", "Round it, or cast it to text.")
          .with(ErrorField.VALUE, number);
    }
  }

  private void writeDate(Instant at) {
    // A key is never truncated, because two keys could become equal.
    if (at.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI != 0
        && (inId || timestamps != Timestamps.MILLIS)) {
      throw subMillisecondError().with(ErrorField.VALUE, at);
    }
    try {
      out.writeDateTime(at.toEpochMilli());
    } catch (ArithmeticException _) {
      throw invalid("a BSON date cannot be so far from today", "Cast it to text.")
          .with(ErrorField.VALUE, at);
    }
  }

  /**
   * A column with such digits has them in nearly every row, so this is a schema problem. It stops a
   * change stream, unless the user has chosen error records.
   */
  private WeirException subMillisecondError() {
    String reason = "a BSON date has no digits past the millisecond";
    String remedy =
        inId
            ? "Set timestamps: text on the sink, or cast the key to text."
            : "Set timestamps on the sink: millis drops those digits, and text keeps them.";
    return isChangeStream && timestamps != Timestamps.DATE
        ? Errors.SCHEMA_MISMATCH
            .because(reason)
            .with(ErrorField.SETTING, "timestamps")
            .with(ErrorField.REMEDY, remedy)
        : invalid(reason, remedy);
  }

  private static int nextDepth(int depth) {
    if (depth >= MAX_DEPTH) {
      throw invalid("a document nests at most 100 levels deep", "Cast the field to text.");
    }
    return depth + 1;
  }

  private static WeirException invalid(String reason, String remedy) {
    return Errors.VALUE_INVALID.because(reason).with(ErrorField.REMEDY, remedy);
  }
}
