package dev.weir.mongodb;

import static dev.weir.mongodb.DocumentEncoder.ID;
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
import dev.weir.api.sink.RowSink;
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
final class MongoWriter implements RowSink.Writer {
  private final MongoSettings settings;
  private final @Nullable ChangeLayout changeLayout;
  private final FieldNames keyNames;
  private final MongoConnection connection;
  private final WriteFence fence;
  private final DocumentEncoder encoder;

  /** The ids generated for the last batch's rows, so that a retry uses the same ones. */
  private final Map<Integer, ObjectId> generatedIds = new HashMap<>();

  private String lastToken = "";

  MongoWriter(MongoSettings settings, boolean isChangeStream) {
    this.settings = settings;
    this.changeLayout = isChangeStream ? new ByTarget(settings::collectionOf) : null;
    this.keyNames = FieldNames.of(settings.key());
    this.connection = new MongoConnection(settings);
    this.fence = new WriteFence(connection, settings.requestTimeout());
    this.encoder = new DocumentEncoder(settings.timestamps(), isChangeStream);
  }

  /** Checks the connection and credentials with a command that every signed-in user may run. */
  @Override
  public Type.Struct columns() {
    connection.withDatabase(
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
        connection.withDatabase(
            database ->
                database
                    .getCollection(requireNonNull(settings.collection()), RawBsonDocument.class)
                    .find(Filters.in(ID, rowsById.keySet()))
                    .projection(Projections.include(ID))
                    .map(document -> document.get(ID))
                    .into(new ArrayList<>()));
    // The server also matches numbers across types, and texts by collation. If it has, assume that
    // every row matches.
    return rowsById.keySet().containsAll(stored)
        ? stored.stream().map(rowsById::get).flatMap(List::stream).mapToInt(row -> row).toArray()
        : IntStream.range(0, rows.size()).toArray();
  }

  /** Omits the rows whose key is not a valid {@code _id}, because a write rejects those. */
  private Map<BsonValue, List<Integer>> rowsById(List<Row> rows) {
    Map<BsonValue, List<Integer>> byId = new HashMap<>();
    for (int index = 0; index < rows.size(); index++) {
      try {
        BsonValue id = encoder.document(idOf(keyOf(rows.get(index))), Row.of()).get(ID);
        byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(index);
      } catch (WeirException failure) {
        requireRecordError(failure);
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
      generatedIds.clear();
    }
    Map<Integer, WeirException> rejected = new HashMap<>();
    Map<String, CollectionWrites> byCollection = new LinkedHashMap<>();
    writeOrder(rows).forEachOrdered(index -> add(rows.get(index), index, byCollection, rejected));
    byCollection.values().forEach(CollectionWrites::write);
    return new WriteResult.RowsRejected(rejected);
  }

  /** Deletes the documents, because a drop would also remove the indexes and the validator. */
  @Override
  public void truncate(String collection) {
    DeleteOptions options = new DeleteOptions().comment(fence.writeComment());
    fence.write(database -> database.getCollection(collection).deleteMany(new Document(), options));
  }

  @Override
  public void close() {
    connection.close();
  }

  /** Returns the indexes of the rows to write, with a change stream's deletes first. */
  private IntStream writeOrder(List<Row> rows) {
    if (changeLayout == null) {
      return IntStream.range(0, rows.size());
    }
    DeletesFirst order = DeletesFirst.of(rows, this::collectionAndKeyOf);
    return Stream.concat(order.deletes().stream(), order.upserts().stream()).mapToInt(row -> row);
  }

  private void add(
      Row row,
      int index,
      Map<String, CollectionWrites> byCollection,
      Map<Integer, WeirException> rejected) {
    String collection = collectionOf(row);
    CollectionWrites writes =
        byCollection.computeIfAbsent(
            collection, _ -> new CollectionWrites(connection, fence, collection, rejected));
    try {
      Row key = keyOf(row);
      if (key.isEmpty()) {
        Object id =
            row.containsKey(ID)
                ? row.get(ID)
                : generatedIds.computeIfAbsent(index, _ -> new ObjectId());
        writes.insert(index, encoder.document(id, row));
        return;
      }
      Object id = idOf(key);
      if (changeLayout != null && row.containsKey(ChangeLayout.DELETED)) {
        writes.delete(index, encoder.filter(id));
      } else if (row.containsKey(ID) && !Objects.deepEquals(row.get(ID), id)) {
        throw Errors.VALUE_INVALID
            .because("the record has an _id of its own, which is not its key")
            .with(ErrorField.REMEDY, "Rename or drop the field.")
            .within(ID);
      } else {
        writes.replace(index, encoder.filter(id), encoder.document(id, row));
      }
    } catch (WeirException failure) {
      rejected.put(index, requireRecordError(failure.with(ErrorField.RESOURCE, collection)));
    }
  }

  private static WeirException requireRecordError(WeirException failure) {
    if (failure.failureClass() != FailureClass.RECORD) {
      throw failure;
    }
    return failure;
  }

  private static @Nullable Object idOf(Row key) {
    return key.size() == 1 ? key.valueAt(0) : key;
  }

  private List<?> collectionAndKeyOf(Row row) {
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
