package dev.weir.mongodb;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * Inserts records into a MongoDB collection, or replaces documents by key. A change stream's tables
 * are mirrored, each in a collection of its own.
 */
public final class MongoSink implements RowSink {
  private final MongoSettings settings;

  @Connector("mongodb")
  public MongoSink(MongoSettings settings) {
    this.settings = settings;
  }

  @Override
  public Writer open(SinkContext context) {
    if (context.isChangeStream()) {
      Settings.require(
          settings.key().isEmpty(),
          "key",
          "is not for a change stream, where each table's own key is the _id");
    } else {
      Settings.required(settings.collection(), "collection");
    }
    return new MongoWriter(settings, context.isChangeStream());
  }

  @Override
  public boolean appliesChanges() {
    return true;
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of(
        description() + new TreeMap<>(settings.collections()), List.of(settings.url().reveal()));
  }

  @Override
  public String description() {
    String collection = settings.collection();
    return "mongodb:" + settings.database() + (collection == null ? "" : "." + collection);
  }
}
