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

/** What one batch does to one collection. Sending it again ends in the same documents. */
final class Bulk {
  private static final ReplaceOptions UPSERT = new ReplaceOptions().upsert(true);

  /** How many replacements follow a refused one. It doubles with each request that has none. */
  private static final int CAUTIOUS_WINDOW = 32;

  private final Link link;
  private final WriteFence fence;
  private final String collection;
  private final Map<Integer, WeirException> rejected;
  private final List<Entry> deletes = new ArrayList<>();
  private final List<Entry> replacements = new ArrayList<>();
  private final List<Entry> inserts = new ArrayList<>();

  /** A write, and the index of its row in the batch. */
  private record Entry(int row, WriteModel<RawBsonDocument> model) {}

  private record Refusal(int index, int code, WeirException cause) {}

  /** Rows that the server refuses are put in {@code rejected}. */
  Bulk(Link link, WriteFence fence, String collection, Map<Integer, WeirException> rejected) {
    this.link = link;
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
    send(deletes, false).forEach(refusal -> reject(deletes, refusal));
    writeReplacements();
    writeInserts();
  }

  /** The server stops an ordered write at a refused document, so the rest is sent again. */
  private void writeReplacements() {
    int start = 0;
    int window = replacements.size();
    while (start < replacements.size()) {
      List<Entry> part = replacements.subList(start, Math.min(replacements.size(), start + window));
      List<Refusal> refusals = send(part, true);
      refusals.forEach(refusal -> reject(part, refusal));
      start += refusals.isEmpty() ? part.size() : refusals.getFirst().index + 1;
      window = refusals.isEmpty() ? 2 * window : CAUTIOUS_WINDOW;
    }
  }

  /**
   * A duplicate is no fault if that very document is stored: an earlier attempt has got through.
   */
  private void writeInserts() {
    Map<Integer, RawBsonDocument> duplicates = new HashMap<>();
    for (Refusal refusal : send(inserts, false)) {
      reject(inserts, refusal);
      Entry entry = inserts.get(refusal.index);
      if (refusal.code == MongoErrors.DUPLICATE_KEY) {
        duplicates.put(entry.row, ((InsertOneModel<RawBsonDocument>) entry.model).getDocument());
      }
    }
    if (!duplicates.isEmpty()) {
      var ids = duplicates.values().stream().map(document -> document.get(Documents.ID)).toList();
      Set<RawBsonDocument> stored =
          link.inDatabase(
              database -> in(database).find(Filters.in(Documents.ID, ids)).into(new HashSet<>()));
      duplicates.values().retainAll(stored);
      rejected.keySet().removeAll(duplicates.keySet());
    }
  }

  private List<Refusal> send(List<Entry> entries, boolean ordered) {
    if (entries.isEmpty()) {
      return List.of();
    }
    List<WriteModel<RawBsonDocument>> models = entries.stream().map(Entry::model).toList();
    BulkWriteOptions options = new BulkWriteOptions().ordered(ordered).comment(fence.mark());
    return fence.write(
        database -> {
          try {
            in(database).bulkWrite(models, options);
            return List.of();
          } catch (MongoBulkWriteException e) {
            WriteConcernError unconfirmed = e.getWriteConcernError();
            if (unconfirmed != null) {
              throw MongoErrors.ofWriteConcern(unconfirmed);
            }
            return e.getWriteErrors().stream().map(Bulk::refusalOf).toList();
          }
        });
  }

  private static Refusal refusalOf(BulkWriteError error) {
    return new Refusal(error.getIndex(), error.getCode(), MongoErrors.ofDocument(error));
  }

  private void reject(List<Entry> sent, Refusal refusal) {
    rejected.put(sent.get(refusal.index).row, refusal.cause.with(ErrorField.RESOURCE, collection));
  }

  private MongoCollection<RawBsonDocument> in(MongoDatabase database) {
    return database.getCollection(collection, RawBsonDocument.class);
  }
}
