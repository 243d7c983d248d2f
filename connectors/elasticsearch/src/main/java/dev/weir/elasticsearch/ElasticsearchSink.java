package dev.weir.elasticsearch;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.ChangeLayout.ByTarget;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.toolkit.sink.Destinations;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes records as documents to Elasticsearch or OpenSearch, through the bulk API. A change
 * stream's tables are mirrored, each in an index of its own.
 */
public final class ElasticsearchSink implements Sink {
  private final ElasticsearchSettings settings;
  private final RowFormat json;

  /** {@code json} writes the documents: give it {@code Json.linesWriter()}. */
  @Connector({"elasticsearch", "opensearch"})
  public ElasticsearchSink(ElasticsearchSettings settings, RowFormat json) {
    Settings.require(json.fileExtension().equals("jsonl"), "format", "must be JSON Lines");
    this.settings = settings;
    this.json = json;
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    boolean isMirror = context.isChangeStream() && appliesChanges();
    if (isMirror) {
      String rule =
          "is not for a change stream, whose deletes name only a table and a key; with action:"
              + " create, the changes are logged";
      Settings.require(settings.id() == null, "id", rule);
      Settings.require(settings.indexFrom() == null, "index_from", rule);
    } else {
      Settings.require(settings.indexes().isEmpty(), "indexes", "is for mirroring a change stream");
      if (settings.indexFrom() == null) {
        Settings.required(settings.index(), "index");
      }
    }
    Stream.of(settings.indexFrom(), settings.id(), settings.timestamp())
        .filter(Objects::nonNull)
        .forEach(function -> function.check(context.recordType()));
    DocumentTable table =
        new DocumentTable(
            settings,
            json.openStream(context),
            context.isErrorDestination() ? flat(context.recordType()) : Type.Struct.OPEN,
            isMirror ? new ByTarget(settings::indexOf) : null);
    return new ClusterConnection(settings, table, context);
  }

  @Override
  public boolean appliesChanges() {
    return settings.action() == ElasticsearchSettings.Action.INDEX;
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of(description() + new TreeMap<>(settings.indexes()), settings.url());
  }

  @Override
  public String description() {
    return "elasticsearch:" + Objects.requireNonNullElse(settings.index(), "*");
  }

  /** With these columns, a failed record comes as JSON text, and adds nothing to the mapping. */
  private static Type.Struct flat(Type.Struct errorRecord) {
    return new Type.Struct(
        errorRecord.fields().stream()
            .map(
                field ->
                    field.type().equals(Type.ANY)
                        ? new Field(field.name(), Type.TEXT, field.nullable(), field.optional())
                        : field)
            .toList(),
        false);
  }
}
