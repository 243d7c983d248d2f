package dev.weir.avro;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.avro.Resolver.Mode;
import dev.weir.toolkit.cache.LruCache;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Makes one worker's input schemas from writers' schemas. */
final class InputSchemas {
  static final String WRITER_SCHEMA_NOTE = "writer_schema";
  private static final String SCHEMA_ID_NOTE = "schema_id";

  static final int MAX_CACHED = 256;
  private static final long MAX_CACHED_BYTES = 16 << 20;

  private final @Nullable Schema reader;
  private final long maxRecordMemory;
  private final StringCaches strings;

  InputSchemas(AvroSettings settings) {
    String json = settings.readerSchema();
    this.reader = json == null ? null : Schemas.parseSetting(json, "reader_schema");
    this.strings = new StringCaches(settings.uncachedFields());
    this.maxRecordMemory = settings.maxRecordMemory();
  }

  static <K> LruCache<K, InputSchema<AvroCursor>> newCache() {
    return new LruCache<>(MAX_CACHED, MAX_CACHED_BYTES, InputSchema::weight);
  }

  AvroCursor newCursor() {
    return new AvroCursor(maxRecordMemory);
  }

  InputSchema<AvroCursor> ofFixed(Schema writer) {
    return new InputSchema<>(tree(writer, writer), Map.of(WRITER_SCHEMA_NOTE, writer.toString()));
  }

  /** Older payloads get the defaults of {@code latest}, the topic's latest schema at start. */
  InputSchema<AvroCursor> ofRegistered(Registry.Entry writer, Registry.@Nullable Entry latest) {
    Schema schema = writer.schema();
    try {
      return new InputSchema<>(
          tree(schema, latest == null ? schema : latest.schema()),
          Map.of(WRITER_SCHEMA_NOTE, schema.toString(), SCHEMA_ID_NOTE, writer.id().toString()));
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, Registry.nameOf(writer.id()));
    }
  }

  private Read<AvroCursor> tree(Schema writer, Schema latest) {
    return reader == null
        ? Resolver.resolve(writer, latest, Mode.COMPLETE, strings)
        : Resolver.resolve(writer, reader, Mode.PROJECT, strings);
  }
}
