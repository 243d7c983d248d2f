package dev.weir.avro;

import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Payload;
import dev.weir.toolkit.cache.LruCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads payloads that name their writer's schema in a registry, in a prefix or in a header. */
final class ConfluentReader implements FormatReader<AvroCursor> {
  /** A zero byte and the schema's id. */
  static final int PREFIX_BYTES = 1 + Integer.BYTES;

  private static final int MAX_QUERIES = 4_096;

  private final AvroCursor cursor;
  private final InputSchemas inputSchemas;
  private final SchemaFetcher fetches;
  private final boolean hasTopics;
  private final Map<String, Registry.Entry> latestByTopic = new HashMap<>();
  private final Map<Key, InputSchema<AvroCursor>> expected = new HashMap<>();
  private final LruCache<Registry.Query, Key> keysByQuery = new LruCache<>(MAX_QUERIES);
  private final LruCache<Key, InputSchema<AvroCursor>> fetched = InputSchemas.newCache();

  private int lastNumber;
  private byte @Nullable [] lastHeader;
  private String lastTopic = "";
  private @Nullable InputSchema<AvroCursor> lastSchema;

  /**
   * Identifies an input schema across topics. The id is not enough: each context of a registry has
   * its own ids, and each topic's latest schema supplies its own defaults.
   */
  private record Key(SchemaId id, String writerDigest, @Nullable String latestDigest) {
    Key(Registry.Entry writer, Registry.@Nullable Entry latest) {
      this(writer.id(), writer.digest(), latest == null ? null : latest.digest());
    }
  }

  /** Blocks to look up the topics' latest schemas. */
  ConfluentReader(
      Registry registry, InputSchemas inputSchemas, List<String> topics, LongSupplier nanoClock) {
    this.cursor = inputSchemas.newCursor();
    this.inputSchemas = inputSchemas;
    this.fetches = new SchemaFetcher(registry, nanoClock);
    this.hasTopics = !topics.isEmpty();
    for (String topic : topics) {
      registry.latest(Registry.subjectOf(topic)).ifPresent(latest -> expect(topic, latest));
    }
  }

  private void expect(String topic, Registry.Entry latest) {
    latestByTopic.put(topic, latest);
    expected.computeIfAbsent(
        new Key(latest, latest), _ -> inputSchemas.ofRegistered(latest, latest));
  }

  @Override
  public List<InputSchema<AvroCursor>> expectedSchemas() {
    return new ArrayList<>(expected.values());
  }

  @Override
  public @Nullable InputSchema<AvroCursor> begin(Payload payload) {
    cursor.reset(payload);
    // The header decides, since a bare value may start with a zero byte too.
    byte[] header = payload.header(SchemaId.HEADER);
    int number = header == null ? readPrefix() : 0;
    String topic = payload.lane().stream();
    if (number != lastNumber
        || lastSchema == null
        || !Arrays.equals(header, lastHeader)
        || !topic.equals(lastTopic)) {
      lastSchema =
          lookUp(header == null ? new SchemaId.Numeric(number) : SchemaId.ofHeader(header), topic);
      lastNumber = number;
      lastHeader = header;
      lastTopic = topic;
    }
    return lastSchema;
  }

  private int readPrefix() {
    if (cursor.remaining() < PREFIX_BYTES || cursor.readByte() != 0) {
      throw AvroCursor.malformed("the payload does not start with a zero byte and a schema id");
    }
    return Integer.reverseBytes(cursor.readFixedInt());
  }

  private @Nullable InputSchema<AvroCursor> lookUp(SchemaId id, String topic) {
    Registry.Entry latest = latestByTopic.get(topic);
    if (latest != null && latest.id().equals(id)) {
      return expected.get(new Key(latest, latest));
    }
    Registry.Query query =
        new Registry.Query(
            id, hasTopics ? Registry.subjectOf(topic) : "", latest == null ? "" : latest.context());
    Key known = keysByQuery.get(query);
    InputSchema<AvroCursor> schema = known == null ? null : fetched.get(known);
    if (schema != null) {
      return schema;
    }
    Registry.Entry writer = fetches.poll(query);
    if (writer == null) {
      return null;
    }
    Key key = new Key(writer, latest);
    keysByQuery.put(query, key);
    return fetched.computeIfAbsent(key, () -> inputSchemas.ofRegistered(writer, latest));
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
  public void close() {
    fetches.close();
  }
}
