package dev.weir.avro;

import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Row;

/** Decodes Avro payloads into a Java record or into {@link Row}s, and writes rows as Avro. */
public final class Avro {
  private Avro() {}

  /**
   * Payloads in Confluent's framing: a zero byte, a schema id of four bytes, and the value.
   *
   * @param registryUrl the root of the registry's API; it may hold {@code user:password@}
   */
  public static <T> Decoding<T> confluent(String registryUrl, Class<T> type) {
    return of(AvroSettings.builder().registry(registryUrl).build(), type);
  }

  /** Payloads that are each one bare value, written with this schema. */
  public static <T> Decoding<T> fixed(String schemaJson, Class<T> type) {
    return of(AvroSettings.builder().schema(schemaJson).build(), type);
  }

  /** Container files, or messages that are each a container. */
  public static <T> Decoding<T> containers(Class<T> type) {
    return of(AvroSettings.builder().build(), type);
  }

  /**
   * Writes with the settings' schema, with the topic's latest in their registry, or else with one
   * made from the records' type.
   */
  @Connector("avro")
  public static RowFormat writer(AvroSettings settings) {
    return new AvroWriter(settings);
  }

  public static <T> Decoding<T> of(AvroSettings settings, Class<T> type) {
    return new Decoding<>(new AvroFormat(settings), type);
  }
}
