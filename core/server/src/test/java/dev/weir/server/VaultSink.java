package dev.weir.server;

import dev.weir.api.Secret;
import dev.weir.api.config.Connector;
import dev.weir.api.config.Setting;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The sink {@code vault}: a table in memory that a test can take down, or give a new password. */
@Connector("vault")
public record VaultSink(
    @Setting("The table.") Path table, @Setting("The password.") Secret password)
    implements RowSink {
  /** By a path in the test's own folder, so that tests share none. */
  static final Map<Path, Vault> TABLES = new ConcurrentHashMap<>();

  public static final class Vault {
    public final List<Row> rows = new CopyOnWriteArrayList<>();
    public volatile String password = "open-sesame";
    public volatile boolean isDown;
    public volatile boolean isKeyed;

    /** Gives the rows whose keys it has, or throws. By default it cannot tell. */
    public volatile Function<List<Row>, int[]> lookup =
        asked -> IntStream.range(0, asked.size()).toArray();

    public List<Object> column(String name) {
      return rows.stream().map(row -> row.get(name)).toList();
    }
  }

  @Override
  public Writer open(SinkContext context) {
    return new Writer() {
      @Override
      public Type.Struct columns() {
        logIn();
        return Type.Struct.OPEN;
      }

      @Override
      public WriteResult write(List<Row> rows, String token) {
        logIn().rows.addAll(rows);
        return WriteResult.WRITTEN;
      }

      @Override
      public boolean replacesByKey() {
        return TABLES.get(table).isKeyed;
      }

      @Override
      public int[] mayOverwrite(List<Row> rows) {
        return logIn().lookup.apply(rows);
      }
    };
  }

  @Override
  public Batching batching() {
    return new Batching(1_000, 1 << 20, Duration.ofMillis(5));
  }

  @Override
  public String description() {
    return "vault";
  }

  @Override
  public Set<String> destinations() {
    return Set.of(description());
  }

  private Vault logIn() {
    Vault vault = TABLES.get(table);
    if (vault == null) {
      throw Errors.NOT_FOUND.because("there is no such table");
    }
    if (vault.isDown) {
      throw Errors.CONNECTION_FAILED.because("the vault is down");
    }
    if (!vault.password.equals(password.reveal())) {
      throw Errors.CREDENTIALS_INVALID.because("the password is wrong");
    }
    return vault;
  }
}
