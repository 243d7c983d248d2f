package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.WriteResult;
import java.io.OutputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server, and the statements that the sink sends to it. Thread-safe. */
final class ClickHouseReplica implements Replica<NativeBlock> {
  private final URI url;
  private final Http http;
  private final ClickHouseSettings settings;
  private final String quotedTable;
  private final boolean isChangeStream;
  private volatile @Nullable Map<String, String> pinned;

  ClickHouseReplica(String url, Http http, ClickHouseSettings settings, boolean isChangeStream) {
    this.isChangeStream = isChangeStream;
    this.url = URI.create(url);
    this.http = http;
    this.settings = settings;
    String database = settings.database();
    this.quotedTable =
        (database == null ? "" : Sql.identifier(database) + ".") + Sql.identifier(settings.table());
  }

  @Override
  public String name() {
    return url.getAuthority();
  }

  @Override
  public WriteResult write(NativeBlock block, String token) {
    Replacing replacing = isChangeStream ? Replacing.of(block.table()) : null;
    List<int[]> groups =
        replacing == null ? block.groupsByAbsentFields() : block.runsOfChanges(replacing.deleted());
    if (!groups.isEmpty()) {
      return new WriteResult.Split(groups);
    }
    Insert insert = new Insert(block.columnsToSend(), block.rowCount());
    return located(() -> send(insert, block.table(), token));
  }

  @Override
  public int[] mayOverwrite(NativeBlock block) {
    Insert insert = new Insert(block.columnsToSend(), block.rowCount());
    List<String> key = columnsThat("is_in_sorting_key");
    boolean shardIsKnown = settings.shardBy() != null || settings.allShards().size() == 1;
    if (!shardIsKnown
        || key.isEmpty()
        || !key.stream().allMatch(column -> insert.hasFinalValues(column, block.table()))) {
      return Replica.super.mayOverwrite(block);
    }
    return located(
        () -> {
          String sortingKey = aboutTable("sorting_key").getFirst();
          List<ConstraintSearch.Check> isNew =
              List.of(ConstraintSearch.keyIsNew(sortingKey, quotedTable));
          return search(insert, isNew).keySet().stream().mapToInt(row -> row).toArray();
        });
  }

  @Override
  public void truncate(String target, String token) {
    located(
        () -> {
          Map<String, String> parameters = parameters("TRUNCATE TABLE " + quotedTable);
          parameters.put("query_id", token);
          return query(parameters, OutputStream::close);
        });
  }

  /** The columns for which this flag of {@code system.columns} is set. */
  List<String> columnsThat(String flag) {
    String query = "SELECT name FROM system.columns WHERE " + flag + " AND " + isThisTable();
    return located(() -> select(Map.of("query", query))).stream().map(List::getFirst).toList();
  }

  private WriteResult send(Insert insert, TableDefinition table, String token) {
    Map<String, String> parameters = parameters(insert.statement(quotedTable));
    parameters.put("insert_deduplication_token", token);
    // The server then refuses a retry while the attempt before it is still running.
    parameters.put("query_id", token);
    if (insert.needsNullsAsDefaults(table)) {
      if (haveChanged(insert.nullableColumns(table), table)) {
        return new WriteResult.TableChanged(
            Errors.SCHEMA_MISMATCH.because("the type of a nullable column has changed"));
      }
      parameters.put(PinnedSettings.NULL_AS_DEFAULT, "1");
    }
    Reply reply = http.post(url, parameters, insert);
    if (reply.acknowledgesInsert()) {
      return WriteResult.WRITTEN;
    }
    WriteResult result = new Refusal(reply).ofInsert(insert, table, this::hasViews);
    Map<Integer, WeirException> found =
        reply.exceptionCode() == Refusal.VIOLATED_CONSTRAINT && insert.rowCount() > 1
            ? violators(insert)
            : Map.of();
    return found.isEmpty() ? result : new WriteResult.RowsAtFault(found);
  }

  /**
   * While nulls become defaults, the server takes nulls for a column that has ceased to hold them.
   */
  private boolean haveChanged(List<String> columns, TableDefinition table) {
    if (columns.isEmpty()) {
      return false;
    }
    TableDefinition now =
        TableDefinition.of(describeColumns(), table.engine(), table.engineSettings());
    return columns.stream().anyMatch(name -> !now.typeOf(name).equals(table.typeOf(name)));
  }

  /** None if the search fails: halving the block finds them too, and meets any outage itself. */
  private Map<Integer, WeirException> violators(Insert insert) {
    try {
      return search(insert, ConstraintSearch.checksIn(aboutTable("create_table_query").getFirst()));
    } catch (WeirException _) {
      return Map.of();
    }
  }

  private Map<Integer, WeirException> search(Insert insert, List<ConstraintSearch.Check> checks) {
    ConstraintSearch search = new ConstraintSearch(insert, checks, describeColumns());
    Map<String, String> parameters = parameters(search.query());
    parameters.putAll(search.externalData());
    return search.failuresOf(select(parameters, search));
  }

  /** Sends the settings of an insert, so that a server that refuses one says so at start. */
  TableDefinition describe() {
    return located(
        () -> {
          List<List<String>> columns = describeColumns();
          List<String> engine = aboutTable("engine, engine_full");
          if (!pinned().containsKey(PinnedSettings.TOKEN_FOR_EACH_VIEW) && hasViews()) {
            throw Errors.VERSION_UNSUPPORTED.because(
                "before 24.2, ClickHouse can drop a materialized view's rows as duplicates");
          }
          return TableDefinition.of(columns, engine.get(0), engine.get(1));
        });
  }

  private List<List<String>> describeColumns() {
    return select(parameters("DESCRIBE TABLE " + quotedTable));
  }

  private boolean hasViews() {
    return !aboutTable("toString(length(dependencies_table))").getFirst().equals("0");
  }

  private String isThisTable() {
    String database = settings.database();
    return "database = %s AND table = %s"
        .formatted(
            database == null ? "currentDatabase()" : Sql.literal(database),
            Sql.literal(settings.table()));
  }

  private List<String> aboutTable(String expressions) {
    String query = "SELECT " + expressions + " FROM system.tables WHERE " + isThisTable();
    List<List<String>> rows = select(Map.of("query", query));
    if (rows.isEmpty()) {
      throw Errors.NOT_FOUND.because("system.tables does not list the table");
    }
    return rows.getFirst();
  }

  private List<List<String>> select(Map<String, String> parameters) {
    return select(parameters, OutputStream::close);
  }

  private List<List<String>> select(Map<String, String> parameters, Http.Body data) {
    Map<String, String> all = new LinkedHashMap<>(parameters);
    all.put("default_format", "RowBinaryWithNames");
    all.put("wait_end_of_query", "1");
    return query(all, data).rows();
  }

  /** The reply to a statement that stores no rows, or else its refusal, thrown. */
  private Reply query(Map<String, String> parameters, Http.Body data) {
    Reply reply = http.post(url, parameters, data);
    if (!reply.isSuccess()) {
      throw new Refusal(reply).ofQuery();
    }
    return reply;
  }

  private Map<String, String> parameters(String statement) {
    Map<String, String> parameters = new LinkedHashMap<>();
    parameters.put("query", statement);
    parameters.putAll(settings.settings());
    parameters.putAll(pinned());
    return parameters;
  }

  /** The pinned settings that this server has. */
  private Map<String, String> pinned() {
    Map<String, String> supported = pinned;
    if (supported == null) {
      List<List<String>> names = select(Map.of("query", PinnedSettings.supportQuery()));
      supported = PinnedSettings.among(names.stream().map(List::getFirst).toList());
      pinned = supported;
    }
    return supported;
  }

  /** Names this server in a failure. */
  private <T> T located(Supplier<T> request) {
    try {
      return request.get();
    } catch (WeirException e) {
      // It may come back as another version, with other settings.
      pinned = null;
      throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, settings.table());
    }
  }
}
