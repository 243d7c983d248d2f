package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Rereadable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the current row for the key of a failed change, for a replay. The result keeps that
 * change's version, so every later change overrides it in a sink that compares versions.
 */
final class CurrentRowReader implements Rereadable.CurrentRows {
  private final PostgresSourceSettings settings;
  private final Map<String, SourceTable> tables = new HashMap<>();
  private @Nullable PostgresSession session;

  CurrentRowReader(PostgresSourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public List<String> tables() {
    return settings.tables();
  }

  /** Returns null for a truncate, because repeating it would remove every row written since. */
  @Override
  public @Nullable Payload current(Payload failed) {
    List<String> names = headers(failed, ChangePayload.TABLE);
    Settings.require(
        names.size() == 1 && settings.tables().contains(names.getFirst()),
        "tables",
        "must name the table of each change that is replayed");
    Operation operation =
        Operation.valueOf(
            headers(failed, ChangePayload.OPERATION).getFirst().toUpperCase(Locale.ROOT));
    List<String> key = headers(failed, ChangePayload.KEY);
    if (operation == Operation.TRUNCATE) {
      return null;
    }
    if (key.isEmpty()) {
      return storedChange(failed, operation);
    }
    try {
      return reread(failed, operation, names.getFirst(), key);
    } catch (WeirException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
      session = null;
    }
  }

  private Payload reread(Payload failed, Operation operation, String name, List<String> key) {
    if (session == null) {
      session = PostgresSession.forQueries(settings);
    }
    SourceTable table = tables.computeIfAbsent(name, new Catalog(session, settings)::table);
    if (table.columns().keyIndexes().length != key.size()) {
      throw Errors.SCHEMA_MISMATCH
          .because("the table's key has changed since the record failed")
          .with(ErrorField.RESOURCE, name);
    }
    Optional<Tuple> row = new RowLookup(session, settings).find(table, table.columns(), key);
    if (row.isPresent()) {
      Operation current = operation.hasRow() ? operation : Operation.INSERT;
      return payload(failed, current, table.columns(), row.get().toLine());
    }
    TableColumns keyColumns =
        new TableColumns(
            table.columns().all().stream().filter(TableColumns.Column::inKey).toList());
    return payload(failed, Operation.DELETE, keyColumns, Tuple.ofTexts(key).toLine());
  }

  private static Payload storedChange(Payload failed, Operation operation) {
    ByteBuffer value = failed.value();
    if (value == null || !(failed.preamble() instanceof TableColumns columns)) {
      throw Errors.CONFIGURATION_INVALID
          .because("a change of a table with no key can be replayed only from its original")
          .with(ErrorField.SETTING, "errors.record");
    }
    byte[] line = new byte[value.remaining()];
    value.duplicate().get(line);
    return payload(failed, operation, columns, line);
  }

  private static Payload payload(
      Payload failed, Operation operation, TableColumns columns, byte[] line) {
    CellCursor cells = new CellCursor();
    cells.begin(line, 0, line.length);
    Change change =
        new Change(
            operation,
            headers(failed, ChangePayload.TABLE).getFirst(),
            columns.keyOf(cells),
            Long.parseLong(headers(failed, ChangePayload.VERSION).getFirst()));
    return new ChangePayload(
        failed.lane(),
        failed.offset(),
        failed.timestamp(),
        change,
        columns,
        line,
        line.length,
        false);
  }

  private static List<String> headers(Payload payload, String name) {
    return payload.headers().stream()
        .filter(header -> header.name().equals(name))
        .map(header -> new String(requireNonNull(header.value()), UTF_8))
        .toList();
  }
}
