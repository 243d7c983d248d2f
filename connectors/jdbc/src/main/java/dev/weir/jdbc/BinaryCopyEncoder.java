package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows in the binary format of COPY: a count of values, then each one's length and bytes,
 * all big-endian. The server still checks ranges, lengths, domains and encodings.
 */
final class BinaryCopyEncoder extends CopyEncoder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** The signature, no flags, and no extension. */
  private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

  private static final Pattern TEXT_TYPES =
      Pattern.compile("text|json|bpchar|character( varying)?(\\(\\d+\\))?");

  /** The server counts time from 2000-01-01. */
  private static final long EPOCH_DAY = 10_957;

  private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;

  // Values are clamped to these. They are out of the server's range, so it rejects them, but are
  // not the values that mean infinity.
  private static final long FAR_DAYS = Integer.MAX_VALUE - 1;
  private static final long FAR_SECONDS = 9_223_372_000_000L;

  private static final int MAX_WHOLE_DIGITS = 131_072;
  private static final int MAX_SCALE = 16_383;
  private static final int NEGATIVE = 0x4000;
  private static final int JSONB_VERSION = 1;

  private final Form[] forms;

  private enum Form {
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

  BinaryCopyEncoder(List<JdbcColumn> columns) {
    super(columns);
    this.forms = columns.stream().map(BinaryCopyEncoder::formOf).toArray(Form[]::new);
    addBytes(HEADER);
  }

  static boolean covers(List<JdbcColumn> columns) {
    return columns.stream().allMatch(column -> formOf(column) != null);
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
      default ->
          TEXT_TYPES.matcher(column.sqlType()).matches()
              ? Form.TEXT
              : column.sqlType().equals("jsonb") ? Form.JSONB : null;
    };
  }

  @Override
  String format() {
    return "binary";
  }

  @Override
  void startRow() {
    super.startRow();
    addNumber(columns.length, Short.BYTES);
  }

  @Override
  void add(int column, @Nullable Object value) {
    if (value == null) {
      addNumber(-1, Integer.BYTES);
      return;
    }
    Object parameter = requireNonNull(columns[column].parameter(value));
    switch (forms[column]) {
      case BOOL -> addValue((Boolean) value ? 1 : 0, Byte.BYTES);
      case INT2 -> addWhole((Long) value, Short.BYTES);
      case INT4 -> addWhole((Long) value, Integer.BYTES);
      case INT8 -> addValue((Long) value, Long.BYTES);
      case FLOAT4 -> addValue(Float.floatToIntBits((Float) value), Float.BYTES);
      case FLOAT8 -> addValue(Double.doubleToLongBits((Double) value), Double.BYTES);
      case NUMERIC -> addNumeric((BigDecimal) value);
      case UUID -> addUuid((UUID) value);
      case DATE -> addDate((LocalDate) value);
      case TIME -> addValue(((LocalTime) value).toNanoOfDay() / 1_000, Long.BYTES);
      case TIMESTAMP -> addInstant(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case TIMESTAMPTZ -> addInstant((Instant) value);
      case BYTEA -> addBlob((byte[]) value);
      case TEXT -> addText((String) parameter, false);
      case JSONB -> addText((String) parameter, true);
    }
  }

  @Override
  void finish() {
    addNumber(-1, Short.BYTES);
  }

  private void addWhole(long number, int width) {
    int unused = Long.SIZE - width * Byte.SIZE;
    if (number << unused >> unused != number) {
      throw JdbcColumn.typeChanged();
    }
    addValue(number, width);
  }

  private void addDate(LocalDate date) {
    addValue(Math.clamp(date.toEpochDay() - EPOCH_DAY, -FAR_DAYS, FAR_DAYS), Integer.BYTES);
  }

  private void addInstant(Instant at) {
    long seconds = Math.clamp(at.getEpochSecond() - EPOCH_SECOND, -FAR_SECONDS, FAR_SECONDS);
    addValue(seconds * 1_000_000 + at.getNano() / 1_000, Long.BYTES);
  }

  private void addUuid(UUID id) {
    addNumber(2 * Long.BYTES, Integer.BYTES);
    addNumber(id.getMostSignificantBits(), Long.BYTES);
    addNumber(id.getLeastSignificantBits(), Long.BYTES);
  }

  private void addBlob(byte[] blob) {
    addNumber(blob.length, Integer.BYTES);
    addBytes(blob);
  }

  /**
   * A numeric is its digit count, the first digit's weight, the sign, the scale, and then digits in
   * base 10,000.
   */
  private void addNumeric(BigDecimal number) {
    int scale = number.scale();
    if (scale > MAX_SCALE || (long) number.precision() - scale > MAX_WHOLE_DIGITS) {
      throw Errors.VALUE_INVALID
          .because("the number has more digits than PostgreSQL's numeric holds")
          .with(ErrorField.VALUE, number);
    }
    int padding = Math.floorMod(-scale, 4);
    String digits = number.unscaledValue().abs() + "0".repeat(padding);
    int groups = Math.ceilDiv(digits.length(), 4);
    addNumber((4L + groups) * Short.BYTES, Integer.BYTES);
    addNumber(groups, Short.BYTES);
    addNumber(groups - 1L - (scale + padding) / 4, Short.BYTES);
    addNumber(number.signum() < 0 ? NEGATIVE : 0, Short.BYTES);
    addNumber(Math.max(0, scale), Short.BYTES);
    for (int end = digits.length() - 4 * (groups - 1); end <= digits.length(); end += 4) {
      addNumber(Integer.parseInt(digits, Math.max(0, end - 4), end, 10), Short.BYTES);
    }
  }

  private void addText(String text, boolean isJsonb) {
    int start = size;
    startText(text.length(), isJsonb);
    if (!addIfPlain(text)) {
      byte[] encoded = encode(text);
      size = start;
      startText(encoded.length, isJsonb);
      addBytes(encoded);
    }
  }

  private void startText(long length, boolean isJsonb) {
    addNumber(isJsonb ? length + 1 : length, Integer.BYTES);
    if (isJsonb) {
      addNumber(JSONB_VERSION, Byte.BYTES);
    }
  }

  private void addValue(long bits, int width) {
    addNumber(width, Integer.BYTES);
    addNumber(bits, width);
  }

  /** Adds the lowest {@code width} bytes. */
  private void addNumber(long bits, int width) {
    reserve(Long.BYTES);
    WORDS.set(bytes, size, bits << (Long.SIZE - width * Byte.SIZE));
    size += width;
  }

  private void addBytes(byte[] more) {
    reserve(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
  }
}
