package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the data of an insert, so that the harness counts each contender's rows itself. It
 * supports only the types that the workloads use.
 */
final class InsertedRows {
  private static final Pattern TYPE = Pattern.compile("(\\w+)(?:\\((.*)\\))?");

  private InsertedRows() {}

  /** Counts only the first block, so an insert of several blocks fails the run. */
  static int countNative(ByteBuffer data) {
    int columns = length(data);
    return columns == 0 ? 0 : length(data);
  }

  /** Takes the types of the columns that the insert sends, in order. */
  static long countRowBinary(ByteBuffer data, List<String> types) {
    List<Consumer<ByteBuffer>> columns = types.stream().map(InsertedRows::skipper).toList();
    long rows = 0;
    for (; data.hasRemaining(); rows++) {
      for (Consumer<ByteBuffer> column : columns) {
        column.accept(data);
      }
    }
    return rows;
  }

  /** The values of a 64-bit column of a Native block. */
  static long[] nativeColumn(ByteBuffer data, String name) {
    int rows = countNative(data);
    while (!text(data).equals(name)) {
      String type = text(data);
      if (type.contains("LowCardinality")) {
        skip(data, Long.BYTES); // The dictionary's version comes before an array's offsets.
      }
      skipColumn(data, type, rows);
    }
    skip(data, length(data));
    long[] values = new long[rows];
    data.asLongBuffer().get(values);
    return values;
  }

  private static void skipColumn(ByteBuffer data, String type, int values) {
    if (values == 0) {
      return;
    }
    Matcher parts = parts(type);
    switch (parts.group(1)) {
      case "Nullable" -> {
        skip(data, values);
        skipColumn(data, parts.group(2), values);
      }
      case "Array" -> {
        skip(data, (values - 1) * Long.BYTES);
        skipColumn(data, parts.group(2), (int) data.getLong());
      }
      case "LowCardinality" -> {
        int indexBytes = 1 << (data.getLong() & 0xFF);
        skipColumn(data, parts.group(2), (int) data.getLong());
        skip(data, (int) data.getLong() * indexBytes);
      }
      default -> repeated(_ -> values, skipper(type)).accept(data);
    }
  }

  /** Steps over one RowBinary value. */
  private static Consumer<ByteBuffer> skipper(String type) {
    Matcher parts = parts(type);
    return switch (parts.group(1)) {
      case "UInt16" -> data -> skip(data, Short.BYTES);
      case "Int64", "UInt64", "Float64", "DateTime64" -> data -> skip(data, Long.BYTES);
      case "String" -> data -> skip(data, length(data));
      case "LowCardinality" -> skipper(parts.group(2));
      case "Nullable" -> repeated(data -> 1 - data.get(), skipper(parts.group(2)));
      case "Array" -> repeated(InsertedRows::length, skipper(parts.group(2)));
      default -> throw new IllegalArgumentException("Cannot read a column of " + type);
    };
  }

  /** The name of a type, and what it has in brackets. */
  private static Matcher parts(String type) {
    Matcher parts = TYPE.matcher(type);
    if (!parts.matches()) {
      throw new IllegalArgumentException("Not a type: " + type);
    }
    return parts;
  }

  private static Consumer<ByteBuffer> repeated(
      ToIntFunction<ByteBuffer> count, Consumer<ByteBuffer> element) {
    return data -> {
      for (int left = count.applyAsInt(data); left > 0; left--) {
        element.accept(data);
      }
    };
  }

  private static String text(ByteBuffer data) {
    byte[] bytes = new byte[length(data)];
    data.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static int length(ByteBuffer data) {
    byte low = data.get();
    return low >= 0 ? low : (low & 0x7F) | (length(data) << 7);
  }

  private static void skip(ByteBuffer data, int bytes) {
    data.position(data.position() + bytes);
  }
}
