package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Inserts blocks into the table on one server, and reads that table's definition. Thread-safe. */
final class ClickHouseReplica implements Replica<NativeBlock> {

  private final URI url;
  private final BlockingHttpClient http;
  private final ClickHouseSettings settings;
  private final String quotedTable;
  private final boolean isChangeStream;

  /** The pinned settings that this server supports, or null until it has been asked. */
  private volatile @Nullable Map<String, String> pinned;

  ClickHouseReplica(
      String url, BlockingHttpClient http, ClickHouseSettings settings, boolean isChangeStream) {
    this.url = URI.create(url);
    this.http = http;
    this.settings = settings;
    this.isChangeStream = isChangeStream;
    String database = settings.database();
    this.quotedTable =
        (database == null ? "" : SqlQuoting.identifier(database) + ".")
            + SqlQuoting.identifier(settings.table());
  }

  @Override
  public String name() {
    return url.getAuthority();
  }

  @Override
  public WriteResult write(NativeBlock block, String token) {
    ReplacingColumns replacing = isChangeStream ? ReplacingColumns.of(block.table()) : null;
    List<int[]> groups =
        replacing == null ? block.groupsByAbsentFields() : block.runsOfChanges(replacing.deleted());
    if (!groups.isEmpty()) {
      return new WriteResult.Split(groups);
    }
    Insert insert = new Insert(block.columnsToSend(), block.rowCount());
    return withServerDetails(() -> send(insert, block.table(), token));
  }

  @Override
  public int[] mayOverwrite(NativeBlock block) {
    Insert insert = new Insert(block.columnsToSend(), block.rowCount());
    List<String> key = columnsWithFlag("is_in_sorting_key");
    boolean shardIsKnown = settings.shardBy() != null || settings.allShards().size() == 1;
    if (!shardIsKnown
        || key.isEmpty()
        || !key.stream().allMatch(column -> insert.hasFinalValues(column, block.table()))) {
      return Replica.super.mayOverwrite(block);
    }
    return withServerDetails(
        () -> {
          String sortingKey = tableProperties("sorting_key").getFirst();
          List<ConstraintSearch.Check> isNew =
              List.of(ConstraintSearch.keyIsNew(sortingKey, quotedTable));
          return search(insert, isNew).keySet().stream().mapToInt(row -> row).toArray();
        });
  }

  @Override
  public void truncate(String target, String token) {
    withServerDetails(
        () -> {
          Map<String, String> parameters = parameters("TRUNCATE TABLE " + quotedTable);
          parameters.put("query_id", token);
          return post(parameters, ClickHouseReplica::sendNoData).orThrow();
        });
  }

  /** The columns for which this flag of {@code system.columns} is set. */
  List<String> columnsWithFlag(String flag) {
    String query = "SELECT name FROM system.columns WHERE " + flag + " AND " + tableCondition();
    return withServerDetails(() -> select(query)).stream().map(List::getFirst).toList();
  }

  private WriteResult send(Insert insert, TableDefinition table, String token) {
    Map<String, String> parameters = parameters(insert.statement(quotedTable));
    parameters.put("insert_deduplication_token", token);
    // The server then refuses a retry while the attempt before it is still running.
    parameters.put("query_id", token);
    if (insert.needsNullsAsDefaults(table)) {
      if (typesHaveChanged(insert.nullableColumns(table), table)) {
        return new WriteResult.TableChanged(
            Errors.SCHEMA_MISMATCH.because("the type of a nullable column has changed"));
      }
      parameters.put(PinnedSettings.NULL_AS_DEFAULT, "1");
    }
    ClickHouseReply reply = post(parameters, insert::addTo);
    if (reply.acknowledgesInsert()) {
      return WriteResult.WRITTEN;
    }
    WriteResult result = reply.insertFailure(insert, table, this::hasViews);
    Map<Integer, WeirException> found =
        reply.code() == ExceptionCode.VIOLATED_CONSTRAINT.number && insert.rowCount() > 1
            ? findViolations(insert)
            : Map.of();
    return found.isEmpty() ? result : new WriteResult.RowsAtFault(found);
  }

  /**
   * With {@code input_format_null_as_default}, the server accepts nulls for a column that is no
   * longer nullable. So this checks the types before such an insert.
   */
  private boolean typesHaveChanged(List<String> columns, TableDefinition table) {
    if (columns.isEmpty()) {
      return false;
    }
    TableDefinition now =
        TableDefinition.of(describeColumns(), table.engine(), table.engineSettings());
    return columns.stream().anyMatch(name -> !now.typeOf(name).equals(table.typeOf(name)));
  }

  /** Empty if the search fails. The engine then halves the block, which reveals any outage. */
  private Map<Integer, WeirException> findViolations(Insert insert) {
    try {
      return search(
          insert, ConstraintSearch.checksIn(tableProperties("create_table_query").getFirst()));
    } catch (WeirException _) {
      return Map.of();
    }
  }

  private Map<Integer, WeirException> search(Insert insert, List<ConstraintSearch.Check> checks) {
    ConstraintSearch search = new ConstraintSearch(insert, checks, describeColumns());
    Map<String, String> parameters = parameters(search.query());
    parameters.putAll(search.externalData());
    return search.failuresOf(select(parameters, search::addTo));
  }

  /** Reads the table with the settings of an insert, so that a wrong setting fails at start. */
  TableDefinition describe() {
    return withServerDetails(
        () -> {
          List<List<String>> columns = describeColumns();
          List<String> engine = tableProperties("engine, engine_full");
          if (!pinned().containsKey(PinnedSettings.TOKEN_FOR_EACH_VIEW) && hasViews()) {
            throw Errors.VERSION_UNSUPPORTED.because(
                "before 24.2, ClickHouse can drop a materialized view's rows as duplicates");
          }
          return TableDefinition.of(columns, engine.get(0), engine.get(1));
        });
  }

  private List<List<String>> describeColumns() {
    return select(parameters("DESCRIBE TABLE " + quotedTable), ClickHouseReplica::sendNoData);
  }

  private boolean hasViews() {
    return !tableProperties("toString(length(dependencies_table))").getFirst().equals("0");
  }

  private String tableCondition() {
    String database = settings.database();
    return "database = %s AND table = %s"
        .formatted(
            database == null ? "currentDatabase()" : SqlQuoting.literal(database),
            SqlQuoting.literal(settings.table()));
  }

  private List<String> tableProperties(String expressions) {
    String query = "SELECT " + expressions + " FROM system.tables WHERE " + tableCondition();
    List<List<String>> rows = select(query);
    if (rows.isEmpty()) {
      throw Errors.NOT_FOUND.because("system.tables does not list the table");
    }
    return rows.getFirst();
  }

  /** Runs a request, and adds the server and the table to its failure. */
  private <T> T withServerDetails(Supplier<T> request) {
    try {
      return request.get();
    } catch (WeirException e) {
      // The server may come back as another version.
      pinned = null;
      throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, settings.table());
    }
  }

  /** Sends one request, and returns the reply even if it reports an error. */
  private ClickHouseReply post(Map<String, String> parameters, Consumer<HttpCall> body) {
    HttpCall call =
        HttpCall.post(HttpCall.withQuery(url, parameters))
            .basicAuth(settings.user(), settings.password());
    body.accept(call);
    try {
      return new ClickHouseReply(http.send(call, settings.requestTimeout()));
    } catch (WeirException e) {
      throw e.descriptor().equals(Errors.RESPONSE_TIMEOUT)
          ? e.with(ErrorField.SETTING, "request_timeout")
          : e;
    }
  }

  /** The parameters that run a statement with the settings of an insert, in a mutable map. */
  private Map<String, String> parameters(String statement) {
    Map<String, String> parameters = new LinkedHashMap<>();
    parameters.put("query", statement);
    parameters.putAll(settings.settings());
    parameters.putAll(pinned());
    return parameters;
  }

  /** Runs a query with the user's default settings. Its columns must all be strings. */
  private List<List<String>> select(String query) {
    return select(Map.of("query", query), ClickHouseReplica::sendNoData);
  }

  private List<List<String>> select(Map<String, String> parameters, Consumer<HttpCall> body) {
    Map<String, String> all = new LinkedHashMap<>(parameters);
    all.put("default_format", "RowBinaryWithNames");
    all.put("wait_end_of_query", "1");
    return post(all, body).orThrow().rows();
  }

  private Map<String, String> pinned() {
    Map<String, String> supported = pinned;
    if (supported == null) {
      List<List<String>> known = select(PinnedSettings.supportQuery());
      supported = PinnedSettings.supportedBy(known.stream().map(List::getFirst).toList());
      pinned = supported;
    }
    return supported;
  }

  private static void sendNoData(HttpCall call) {
    call.body("application/octet-stream", _ -> {});
  }
}
