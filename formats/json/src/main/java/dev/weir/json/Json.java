package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueJson;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JSON format: one object for each line of a file, or for each message of a topic. */
public final class Json {
  private Json() {}

  /** Decodes objects into a Java record, or into {@link dev.weir.api.type.Row}s. */
  public static <T> Decoding<T> lines(Class<T> type) {
    return lines(type, JsonSettings.DEFAULT);
  }

  public static <T> Decoding<T> lines(Class<T> type, JsonSettings settings) {
    return new Decoding<>(new JsonFormat(settings), type);
  }

  /** Parses objects outside a pipeline, on one thread. A bad one is a record error. */
  public static Function<String, Row> parser(JsonSettings settings) {
    return new JsonReader(settings)::parse;
  }

  /**
   * Like {@link #parser}, but accepts anything that {@link #text} writes. Keys and numbers may have
   * any size. A repeated key, as when two keys of a map have the same text, gets a numeric suffix.
   */
  public static Function<String, Row> storedParser() {
    return new JsonReader(JsonSettings.WIDEST, true)::parse;
  }

  /** Like {@link #storedParser}, for UTF-8 in an accessible array, which it does not copy. */
  public static Function<ByteBuffer, Row> storedBytesParser() {
    return new JsonReader(JsonSettings.WIDEST, true)::parse;
  }

  /** Any plain value as JSON, on one line. */
  public static String text(@Nullable Object value) {
    return new String(ValueJson.bytes(value), UTF_8);
  }

  /** Like {@link #linesWriter()}, but a file is one array. */
  public static RowFormat arrayWriter() {
    return JsonWriter.ARRAY;
  }

  /** Writes each row as one line. It takes every plain value, and never fails on one. */
  public static RowFormat linesWriter() {
    return JsonWriter.LINES;
  }

  /** Other programs expect a .json file to be one document. */
  @Connector("json")
  static RowFormat writer(JsonSettings settings, String fileExtension) {
    return settings.array() || fileExtension.equalsIgnoreCase("json")
        ? arrayWriter()
        : linesWriter();
  }
}
