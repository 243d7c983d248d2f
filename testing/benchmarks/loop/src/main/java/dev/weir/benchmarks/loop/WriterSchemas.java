package dev.weir.benchmarks.loop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;

/** Finds the schema that a Confluent-framed message names, asking the registry once for each. */
public final class WriterSchemas {
  public static final int HEADER_BYTES = 5;

  private final String registry;
  private final Map<Integer, Schema> schemas = new HashMap<>();

  public WriterSchemas(String registry) {
    this.registry = registry;
  }

  /** Consumes the header at the buffer's position. */
  public Schema read(ByteBuffer message) {
    if (message.get() != 0) {
      throw new IllegalArgumentException("The message has no Confluent header");
    }
    return schemas.computeIfAbsent(message.getInt(), this::fetch);
  }

  private Schema fetch(int id) {
    try (InputStream reply = URI.create(registry + "/schemas/ids/" + id).toURL().openStream()) {
      return new Schema.Parser().parse(new ObjectMapper().readTree(reply).get("schema").asText());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
