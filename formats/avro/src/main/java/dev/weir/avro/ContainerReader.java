package dev.weir.avro;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.Errors;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.cache.LruCache;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads the values of container files, and messages that are each a whole container. */
final class ContainerReader implements FormatReader<AvroCursor> {
  private final AvroCursor cursor;
  private final InputSchemas inputSchemas;
  private final LruCache<String, InputSchema<AvroCursor>> schemas = InputSchemas.newCache();
  private final Deque<Frame> message = new ArrayDeque<>();
  private @Nullable Preamble lastHeader;
  private @Nullable InputSchema<AvroCursor> lastSchema;

  /** The writer's schema of a value that comes from an error record. */
  record StoredSchema(String json) implements Preamble {}

  ContainerReader(InputSchemas inputSchemas) {
    this.cursor = inputSchemas.newCursor();
    this.inputSchemas = inputSchemas;
  }

  @Override
  public InputSchema<AvroCursor> begin(Payload payload) {
    message.clear();
    ByteBuffer value = requireNonNull(payload.value());
    Preamble header = payload.preamble();
    if (header == null) {
      split(value);
      header = message.getFirst().preamble();
      value = message.removeFirst().bytes();
    }
    cursor.reset(value);
    if (header instanceof StoredSchema(String json)) {
      return schemas.computeIfAbsent(
          json,
          () -> inputSchemas.ofFixed(Schemas.parseSetting(json, InputSchemas.WRITER_SCHEMA_NOTE)));
    }
    return schemaOf((ContainerFramer.Header) requireNonNull(header));
  }

  @Override
  public AvroCursor cursor() {
    return cursor;
  }

  @Override
  public void end() {
    cursor.requireEnd();
  }

  @Override
  public boolean nextRecord() {
    if (message.isEmpty()) {
      return false;
    }
    cursor.reset(message.removeFirst().bytes());
    return true;
  }

  /** Splits the whole container first, so that a damaged message gives one error and no records. */
  private void split(ByteBuffer container) {
    int start = container.arrayOffset() + container.position();
    var in = new ByteArrayInputStream(container.array(), start, container.remaining());
    ContainerFramer framer = new ContainerFramer(in, 0, Long.MAX_VALUE);
    long bytes = 0;
    try {
      for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
        bytes += frame.bytes().remaining() + 128L;
        if (bytes > Codecs.MAX_BLOCK_BYTES) {
          throw AvroCursor.malformed("the message's records take over 64 MiB");
        }
        message.add(frame);
      }
    } catch (IOException e) {
      throw Errors.DECODE_FAILED.causedBy(e);
    }
    if (message.isEmpty()) {
      throw AvroCursor.malformed("the message holds no record");
    }
  }

  @SuppressWarnings("ReferenceEquality") // All values of a file share one header.
  private InputSchema<AvroCursor> schemaOf(ContainerFramer.Header header) {
    if (header != lastHeader || lastSchema == null) {
      Schema writer = header.schema();
      lastSchema = schemas.computeIfAbsent(writer.toString(), () -> inputSchemas.ofFixed(writer));
      lastHeader = header;
    }
    return lastSchema;
  }
}
