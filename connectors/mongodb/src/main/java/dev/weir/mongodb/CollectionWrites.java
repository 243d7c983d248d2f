package dev.weir.mongodb;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.bulk.BulkWriteError;
import com.mongodb.bulk.WriteConcernError;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.WriteModel;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bson.RawBsonDocument;

/** One batch's deletes, replacements and inserts for one collection. It is safe to repeat. */
final class CollectionWrites {
  private static final ReplaceOptions UPSERT = new ReplaceOptions().upsert(true);

  /** How many replacements are sent after a rejected one. The number doubles after each success. */
  private static final int WINDOW_AFTER_REJECTION = 32;

  private final MongoConnection connection;
  private final WriteFence fence;
  private final String collection;
  private final Map<Integer, WeirException> rejected;
  private final List<Entry> deletes = new ArrayList<>();
  private final List<Entry> replacements = new ArrayList<>();
  private final List<Entry> inserts = new ArrayList<>();

  /** A write, and the index of its row in the batch. */
  private record Entry(int row, WriteModel<RawBsonDocument> model) {}

  private record Rejection(int index, int code, WeirException cause) {}

  /** Adds each row that the server rejects to {@code rejected}. */
  CollectionWrites(
      MongoConnection connection,
      WriteFence fence,
      String collection,
      Map<Integer, WeirException> rejected) {
    this.connection = connection;
    this.fence = fence;
    this.collection = collection;
    this.rejected = rejected;
  }

  void delete(int row, RawBsonDocument filter) {
    deletes.add(new Entry(row, new DeleteOneModel<>(filter)));
  }

  void replace(int row, RawBsonDocument filter, RawBsonDocument document) {
    replacements.add(new Entry(row, new ReplaceOneModel<>(filter, document, UPSERT)));
  }

  void insert(int row, RawBsonDocument document) {
    inserts.add(new Entry(row, new InsertOneModel<>(document)));
  }

  void write() {
    send(deletes, false).forEach(rejection -> reject(deletes, rejection));
    writeReplacements();
    writeInserts();
  }

  /** Writes in order. The server stops at a rejected replacement, so the rest are sent again. */
  private void writeReplacements() {
    int start = 0;
    int window = replacements.size();
    while (start < replacements.size()) {
      List<Entry> part = replacements.subList(start, Math.min(replacements.size(), start + window));
      List<Rejection> rejections = send(part, true);
      rejections.forEach(rejection -> reject(part, rejection));
      start += rejections.isEmpty() ? part.size() : rejections.getFirst().index + 1;
      window = rejections.isEmpty() ? 2 * window : WINDOW_AFTER_REJECTION;
    }
  }

  /** A duplicate key is no error if the stored document is identical, as after a retry. */
  private void writeInserts() {
    Map<Integer, RawBsonDocument> duplicates = new HashMap<>();
    for (Rejection rejection : send(inserts, false)) {
      reject(inserts, rejection);
      Entry entry = inserts.get(rejection.index);
      if (rejection.code == MongoErrors.DUPLICATE_KEY) {
        duplicates.put(entry.row, ((InsertOneModel<RawBsonDocument>) entry.model).getDocument());
      }
    }
    if (!duplicates.isEmpty()) {
      var ids =
          duplicates.values().stream().map(document -> document.get(DocumentEncoder.ID)).toList();
      Set<RawBsonDocument> stored =
          connection.withDatabase(
              database ->
                  collectionIn(database)
                      .find(Filters.in(DocumentEncoder.ID, ids))
                      .into(new HashSet<>()));
      duplicates.values().retainAll(stored);
      rejected.keySet().removeAll(duplicates.keySet());
    }
  }

  private List<Rejection> send(List<Entry> entries, boolean ordered) {
    if (entries.isEmpty()) {
      return List.of();
    }
    List<WriteModel<RawBsonDocument>> models = entries.stream().map(Entry::model).toList();
    BulkWriteOptions options =
        new BulkWriteOptions().ordered(ordered).comment(fence.writeComment());
    return fence.write(
        database -> {
          try {
            collectionIn(database).bulkWrite(models, options);
            return List.of();
          } catch (MongoBulkWriteException e) {
            WriteConcernError unconfirmed = e.getWriteConcernError();
            if (unconfirmed != null) {
              throw MongoErrors.ofWriteConcern(unconfirmed);
            }
            return e.getWriteErrors().stream().map(CollectionWrites::rejectionOf).toList();
          }
        });
  }

  private static Rejection rejectionOf(BulkWriteError error) {
    return new Rejection(error.getIndex(), error.getCode(), MongoErrors.ofDocument(error));
  }

  private void reject(List<Entry> sent, Rejection rejection) {
    rejected.put(
        sent.get(rejection.index).row, rejection.cause.with(ErrorField.RESOURCE, collection));
  }

  private MongoCollection<RawBsonDocument> collectionIn(MongoDatabase database) {
    return database.getCollection(collection, RawBsonDocument.class);
  }
}
