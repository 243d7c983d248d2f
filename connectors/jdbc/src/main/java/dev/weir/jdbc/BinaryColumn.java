package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column in the binary format of COPY, where a <em>cell</em> is a length and that many bytes. The
 * server still checks ranges, lengths, domains and encodings. Equal columns take the same cells.
 *
 * @param maxLength the most characters that a text may have
 */
record BinaryColumn(String name, Type type, Form form, int maxLength) {
  /** The length of a null. */
  static final int NULL = -1;

  private static final Pattern TEXT_TYPES =
      Pattern.compile("text|json|bpchar|character(?: varying)?(?:\\((\\d+)\\))?");

  /** The server counts time from 2000-01-01. */
  private static final long EPOCH_DAY = 10_957;

  private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;

  // Values are clamped to these. They are out of the server's range, so it rejects them, but are
  // not the values that mean infinity.
  private static final long FAR_DAYS = Integer.MAX_VALUE - 1;
  private static final long FAR_SECONDS = 9_223_372_000_000L;

  private static final int MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1_000;
  private static final int JSONB_VERSION = 1;

  enum Form {
    BOOL,
    INT2,
    INT4,
    INT8,
    FLOAT4,
    FLOAT8,
    NUMERIC,
    UUID,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    BYTEA,
    TEXT,
    JSONB
  }

  /** Null unless the format covers the types of all these columns. */
  static @Nullable List<BinaryColumn> allOf(List<JdbcColumn> columns) {
    List<BinaryColumn> covered = new ArrayList<>();
    for (JdbcColumn column : columns) {
      Matcher text = TEXT_TYPES.matcher(column.sqlType());
      boolean isText = text.matches();
      Form form = isText ? Form.TEXT : formOf(column);
      if (form == null) {
        return null;
      }
      String limit = isText ? text.group(1) : null;
      int maxLength = limit == null ? Integer.MAX_VALUE : Integer.parseInt(limit);
      covered.add(new BinaryColumn(column.name(), column.field().type(), form, maxLength));
    }
    return covered;
  }

  private static @Nullable Form formOf(JdbcColumn column) {
    return switch (column.field().type()) {
      case Type.Simple.BOOL -> Form.BOOL;
      case Type.Int whole when whole.equals(Type.INT16) -> Form.INT2;
      case Type.Int whole when whole.equals(Type.INT32) -> Form.INT4;
      case Type.Int _ -> Form.INT8;
      case Type.Simple.FLOAT32 -> Form.FLOAT4;
      case Type.Simple.FLOAT64 -> Form.FLOAT8;
      case Type.Decimal _ -> Form.NUMERIC;
      case Type.Simple.UUID -> Form.UUID;
      case Type.Simple.DATE -> Form.DATE;
      case Type.Time _ -> Form.TIME;
      case Type.LocalTimestamp _ -> Form.TIMESTAMP;
      case Type.Timestamp _ -> Form.TIMESTAMPTZ;
      case Type.Bytes _ -> Form.BYTEA;
      default -> column.sqlType().equals("jsonb") ? Form.JSONB : null;
    };
  }

  boolean takesText() {
    return form == Form.TEXT || form == Form.JSONB;
  }

  /**
   * Whether a value of the column's type needs no {@linkplain JdbcColumn#parameter conversion or
   * check}, and {@link #read} gives it back.
   */
  boolean takesAsIs(Object value) {
    return switch (form) {
      case TEXT, JSONB -> value instanceof String text && text.length() <= maxLength;
      case NUMERIC -> ((BigDecimal) value).scale() >= 0;
      case DATE -> Math.abs(daysOf((LocalDate) value)) < FAR_DAYS;
      case TIMESTAMP -> Math.abs(secondsOf(inUtc(value))) < FAR_SECONDS;
      case TIMESTAMPTZ -> Math.abs(secondsOf((Instant) value)) < FAR_SECONDS;
      default -> true;
    };
  }

  /** Adds the cell of a plain value, which for a text is a string, or throws a record error. */
  void write(Object value, CopyBuffer out) {
    switch (form) {
      case BOOL -> addCell((Boolean) value ? 1 : 0, Byte.BYTES, out);
      case INT2, INT4, INT8 -> writeWhole((Long) value, out);
      case FLOAT4, FLOAT8 -> writeFloat(((Number) value).doubleValue(), out);
      case NUMERIC -> BinaryNumeric.write((BigDecimal) value, out);
      case UUID -> writeUuid((UUID) value, out);
      case DATE -> addCell(daysOf((LocalDate) value), Integer.BYTES, out);
      case TIME -> addCell(((LocalTime) value).toNanoOfDay() / NANOS_PER_MICRO, Long.BYTES, out);
      case TIMESTAMP -> writeInstant(inUtc(value), out);
      case TIMESTAMPTZ -> writeInstant((Instant) value, out);
      case BYTEA -> writeBytes((byte[]) value, 0, ((byte[]) value).length, out);
      case TEXT, JSONB -> writeText((String) value, out);
    }
  }

  void writeWhole(long number, CopyBuffer out) {
    int width = form == Form.INT2 ? Short.BYTES : form == Form.INT4 ? Integer.BYTES : Long.BYTES;
    int unused = Long.SIZE - width * Byte.SIZE;
    if (number << unused >> unused != number) {
      throw JdbcColumn.typeChanged();
    }
    addCell(number, width, out);
  }

  void writeFloat(double number, CopyBuffer out) {
    if (form == Form.FLOAT4) {
      addCell(Float.floatToIntBits((float) number), Float.BYTES, out);
    } else {
      addCell(Double.doubleToLongBits(number), Double.BYTES, out);
    }
  }

  /** For a binary value, or a text in UTF-8. */
  void writeBytes(byte[] bytes, int start, int length, CopyBuffer out) {
    startBytes(length, out);
    out.addBytes(bytes, start, length);
  }

  private void writeText(String text, CopyBuffer out) {
    int start = out.size;
    startBytes(text.length(), out);
    if (!out.addIfPlain(text)) {
      out.size = start;
      byte[] encoded = CopyBuffer.encode(text);
      writeBytes(encoded, 0, encoded.length, out);
    }
  }

  private void startBytes(long length, CopyBuffer out) {
    if (form == Form.JSONB) {
      out.addNumber(length + 1, Integer.BYTES);
      out.addNumber(JSONB_VERSION, Byte.BYTES);
    } else {
      out.addNumber(length, Integer.BYTES);
    }
  }

  private static void writeUuid(UUID id, CopyBuffer out) {
    out.addNumber(2 * Long.BYTES, Integer.BYTES);
    out.addNumber(id.getMostSignificantBits(), Long.BYTES);
    out.addNumber(id.getLeastSignificantBits(), Long.BYTES);
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano") // secondsOf reads the seconds.
  private static void writeInstant(Instant at, CopyBuffer out) {
    addCell(secondsOf(at) * MICROS_PER_SECOND + at.getNano() / NANOS_PER_MICRO, Long.BYTES, out);
  }

  private static void addCell(long bits, int width, CopyBuffer out) {
    out.addNumber(width, Integer.BYTES);
    out.addNumber(bits, width);
  }

  private static long daysOf(LocalDate date) {
    return Math.clamp(date.toEpochDay() - EPOCH_DAY, -FAR_DAYS, FAR_DAYS);
  }

  private static long secondsOf(Instant at) {
    return Math.clamp(at.getEpochSecond() - EPOCH_SECOND, -FAR_SECONDS, FAR_SECONDS);
  }

  private static Instant inUtc(Object localDateTime) {
    return ((LocalDateTime) localDateTime).toInstant(ZoneOffset.UTC);
  }

  /** Reads the bytes of a cell, which follow its length. */
  Object read(ByteBuffer in, int length) {
    return switch (form) {
      case BOOL -> in.get() != 0;
      case INT2 -> (long) in.getShort();
      case INT4 -> (long) in.getInt();
      case INT8 -> in.getLong();
      case FLOAT4 -> in.getFloat();
      case FLOAT8 -> in.getDouble();
      case NUMERIC -> BinaryNumeric.read(in);
      case UUID -> new UUID(in.getLong(), in.getLong());
      case DATE -> LocalDate.ofEpochDay(EPOCH_DAY + in.getInt());
      case TIME -> LocalTime.ofNanoOfDay(in.getLong() * NANOS_PER_MICRO);
      case TIMESTAMP -> LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC);
      case TIMESTAMPTZ -> readInstant(in);
      case BYTEA -> readBytes(in, length);
      case TEXT -> new String(readBytes(in, length), UTF_8);
      case JSONB -> new String(readBytes(in, length), 1, length - 1, UTF_8);
    };
  }

  private static Instant readInstant(ByteBuffer in) {
    long micros = in.getLong();
    return Instant.ofEpochSecond(
        EPOCH_SECOND + micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * NANOS_PER_MICRO);
  }

  private static byte[] readBytes(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
