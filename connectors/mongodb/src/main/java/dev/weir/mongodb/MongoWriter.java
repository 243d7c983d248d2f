package dev.weir.mongodb;

import static dev.weir.mongodb.Documents.ID;
import static java.util.Objects.requireNonNull;

import com.mongodb.client.model.DeleteOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.ChangeLayout.ByTarget;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.sink.DeletesFirst;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonValue;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/** Sorts each batch into deletes, replacements and inserts, for each collection. */
final class MongoWriter implements SimpleSink.Writer {
  private final MongoSettings settings;
  private final @Nullable ChangeLayout changeLayout;
  private final FieldNames keyNames;
  private final Link link;
  private final WriteFence fence;
  private final Documents documents;

  /** The ids made for the rows of the last batch. If it is sent again, they get the same ones. */
  private final Map<Integer, ObjectId> madeIds = new HashMap<>();

  private String lastToken = "";

  MongoWriter(MongoSettings settings, boolean isChangeStream) {
    this.settings = settings;
    this.changeLayout = isChangeStream ? new ByTarget(settings::collectionOf) : null;
    this.keyNames = FieldNames.of(settings.key());
    this.link = new Link(settings);
    this.fence = new WriteFence(link, settings.requestTimeout());
    this.documents = new Documents(settings.timestamps(), isChangeStream);
  }

  /** Asks something that any user may ask, and nobody who is not signed in. */
  @Override
  public Type.Struct columns() {
    link.inDatabase(
        database ->
            database.listCollectionNames().authorizedCollections(true).into(new ArrayList<>()));
    return Type.Struct.OPEN;
  }

  @Override
  public boolean replacesByKey() {
    return changeLayout != null || !settings.key().isEmpty();
  }

  @Override
  public int[] mayOverwrite(List<Row> rows) {
    Map<BsonValue, List<Integer>> rowsById = rowsById(rows);
    List<BsonValue> stored =
        link.inDatabase(
            database ->
                database
                    .getCollection(requireNonNull(settings.collection()), RawBsonDocument.class)
                    .find(Filters.in(ID, rowsById.keySet()))
                    .projection(Projections.include(ID))
                    .map(document -> document.get(ID))
                    .into(new ArrayList<>()));
    // The server also matches a number of another type, or a text by the collection's collation.
    return rowsById.keySet().containsAll(stored)
        ? stored.stream().map(rowsById::get).flatMap(List::stream).mapToInt(row -> row).toArray()
        : IntStream.range(0, rows.size()).toArray();
  }

  /** Leaves out the rows whose key can be no {@code _id}, since a write rejects those. */
  private Map<BsonValue, List<Integer>> rowsById(List<Row> rows) {
    Map<BsonValue, List<Integer>> byId = new HashMap<>();
    for (int index = 0; index < rows.size(); index++) {
      try {
        BsonValue id = documents.of(idOf(keyOf(rows.get(index))), Row.of()).get(ID);
        byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(index);
      } catch (WeirException misfit) {
        if (misfit.failureClass() != FailureClass.RECORD) {
          throw misfit;
        }
      }
    }
    return byId;
  }

  @Override
  public @Nullable ChangeLayout changeLayout() {
    return changeLayout;
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    if (!token.equals(lastToken)) {
      lastToken = token;
      madeIds.clear();
    }
    Map<Integer, WeirException> rejected = new HashMap<>();
    Map<String, Bulk> bulks = new LinkedHashMap<>();
    orderOf(rows).forEachOrdered(index -> add(rows.get(index), index, bulks, rejected));
    bulks.values().forEach(Bulk::write);
    return new WriteResult.RowsRejected(rejected);
  }

  /** Dropping the collection would take its indexes and its validator with it. */
  @Override
  public void truncate(String collection) {
    DeleteOptions options = new DeleteOptions().comment(fence.mark());
    fence.write(database -> database.getCollection(collection).deleteMany(new Document(), options));
  }

  @Override
  public void close() {
    link.close();
  }

  /** The indexes of the rows that are to be written. */
  private IntStream orderOf(List<Row> rows) {
    if (changeLayout == null) {
      return IntStream.range(0, rows.size());
    }
    DeletesFirst order = DeletesFirst.of(rows, this::identityOf);
    return Stream.concat(order.deletes().stream(), order.upserts().stream()).mapToInt(row -> row);
  }

  private void add(
      Row row, int index, Map<String, Bulk> bulks, Map<Integer, WeirException> rejected) {
    String collection = collectionOf(row);
    Bulk bulk = bulks.computeIfAbsent(collection, _ -> new Bulk(link, fence, collection, rejected));
    try {
      Row key = keyOf(row);
      if (key.isEmpty()) {
        Object id =
            row.containsKey(ID) ? row.get(ID) : madeIds.computeIfAbsent(index, _ -> new ObjectId());
        bulk.insert(index, documents.of(id, row));
        return;
      }
      Object id = idOf(key);
      if (changeLayout != null && row.containsKey(ChangeLayout.DELETED)) {
        bulk.delete(index, documents.filter(id));
      } else if (row.containsKey(ID) && !Objects.deepEquals(row.get(ID), id)) {
        throw Errors.VALUE_INVALID
            .because("the record has an _id of its own, which is not its key")
            .with(ErrorField.REMEDY, "Rename or drop the field.")
            .within(ID);
      } else {
        bulk.replace(index, documents.filter(id), documents.of(id, row));
      }
    } catch (WeirException misfit) {
      misfit.with(ErrorField.RESOURCE, collection);
      if (misfit.failureClass() != FailureClass.RECORD) {
        throw misfit;
      }
      rejected.put(index, misfit);
    }
  }

  private static @Nullable Object idOf(Row key) {
    return key.size() == 1 ? key.valueAt(0) : key;
  }

  private List<?> identityOf(Row row) {
    List<@Nullable Object> identity = new ArrayList<>(keyOf(row).values());
    identity.add(collectionOf(row));
    return identity;
  }

  private String collectionOf(Row row) {
    return requireNonNull(
        changeLayout == null ? settings.collection() : (String) row.get(ByTarget.TARGET));
  }

  private Row keyOf(Row row) {
    return changeLayout == null
        ? Row.wrap(keyNames, settings.key().stream().map(name -> valueOf(row, name)).toArray())
        : (Row) requireNonNull(row.get(ByTarget.KEY));
  }

  private static Object valueOf(Row row, String name) {
    int index = row.names().boundTo(name);
    Object value = index < 0 ? null : row.valueAt(index);
    if (value == null) {
      throw Errors.FIELD_MISSING.because("the key needs it").within(name);
    }
    return value;
  }
}
