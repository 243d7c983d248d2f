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
  private volatile @Nullable Map<String, String> pinned;

  ClickHouseReplica(String url, Http http, ClickHouseSettings settings) {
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
    List<int[]> groups = block.groupsByAbsentFields();
    if (!groups.isEmpty()) {
      return new WriteResult.Split(groups);
    }
    Insert insert = new Insert(block.columnsToSend(), block.rowCount());
    return located(
        () -> {
          Map<String, String> parameters = parameters(insert.statement(quotedTable));
          parameters.put("insert_deduplication_token", token);
          // The server then refuses a retry while the attempt before it is still running.
          parameters.put("query_id", token);
          Reply reply = http.post(url, parameters, insert);
          return reply.acknowledgesInsert()
              ? WriteResult.WRITTEN
              : new Refusal(reply).ofInsert(insert, block.table(), this::hasViews);
        });
  }

  /** Sends the settings of an insert, so that a server that refuses one says so at start. */
  TableDefinition describe() {
    return located(
        () -> {
          List<List<String>> columns = select(parameters("DESCRIBE TABLE " + quotedTable));
          List<String> engine = aboutTable("engine, engine_full");
          return TableDefinition.of(columns, engine.get(0), engine.get(1));
        });
  }

  private boolean hasViews() {
    return !aboutTable("toString(length(dependencies_table))").getFirst().equals("0");
  }

  private List<String> aboutTable(String expressions) {
    String database = settings.database();
    String query =
        "SELECT %s FROM system.tables WHERE database = %s AND name = %s"
            .formatted(
                expressions,
                database == null ? "currentDatabase()" : Sql.literal(database),
                Sql.literal(settings.table()));
    List<List<String>> rows = select(Map.of("query", query));
    if (rows.isEmpty()) {
      throw Errors.NOT_FOUND.because("system.tables does not list the table");
    }
    return rows.getFirst();
  }

  private List<List<String>> select(Map<String, String> parameters) {
    Map<String, String> all = new LinkedHashMap<>(parameters);
    all.put("default_format", "RowBinaryWithNames");
    all.put("wait_end_of_query", "1");
    Reply reply = http.post(url, all, OutputStream::close);
    if (!reply.isSuccess()) {
      throw new Refusal(reply).ofQuery();
    }
    return reply.rows();
  }

  private Map<String, String> parameters(String statement) {
    Map<String, String> supported = pinned;
    if (supported == null) {
      List<List<String>> names = select(Map.of("query", PinnedSettings.supportQuery()));
      supported = PinnedSettings.among(names.stream().map(List::getFirst).toList());
      pinned = supported;
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    parameters.put("query", statement);
    parameters.putAll(settings.settings());
    parameters.putAll(supported);
    return parameters;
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
