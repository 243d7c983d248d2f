package dev.weir.jdbc.postgres;

import dev.weir.api.ConnectorContext;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatProvider;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Rereadable;
import dev.weir.api.source.Rewindable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.api.source.TableSchema;
import dev.weir.api.type.Row;
import dev.weir.toolkit.source.NothingToRead;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads a snapshot of PostgreSQL tables, and then their changes.
 *
 * {@snippet :
 * Pipeline.named("orders").from(source, source.rows(Order.class))
 * }
 */
public final class PostgresSource implements Source, Rereadable, Rewindable, FormatProvider {
  private final PostgresSourceSettings settings;

  @Connector("postgres")
  public PostgresSource(PostgresSourceSettings settings) {
    this.settings = settings;
  }

  /** Decodes this source's rows into a Java record, or into {@link Row}s. */
  public <T> Decoding<T> rows(Class<T> type) {
    return new Decoding<>(new PostgresFormat(settings), type);
  }

  /**
   * Makes the next run copy every table again, even if changes were lost. It removes nothing from a
   * sink. Pass it to {@code Pipeline.prepareState}.
   */
  public static void startOver(Path stateDirectory) {
    PostgresCheckpointFile file = new PostgresCheckpointFile(stateDirectory);
    file.save(file.load().startingOver());
  }

  @Override
  public Optional<Format> defaultFormat(Function<String, Optional<Format>> readerFor) {
    return Optional.of(new PostgresFormat(settings));
  }

  @Override
  public boolean isFormatFixed() {
    return true;
  }

  @Override
  public boolean hasProgress(Path stateDirectory) {
    return settings.snapshot()
        && settings.tables().stream()
            .anyMatch(new PostgresCheckpointFile(stateDirectory).load()::hasCopied);
  }

  @Override
  public List<String> tables() {
    return settings.tables();
  }

  @Override
  public void rewind(Path stateDirectory) {
    startOver(stateDirectory);
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    List<SourceTable> described = Subscription.check(settings, context.pipeline());
    return new SourceConnection() {
      @Override
      public SourceReader openReader(int worker, LaneListener listener) {
        return worker == 0 ? new PostgresReader(settings, context) : new NothingToRead();
      }

      @Override
      public List<String> tables() {
        return settings.tables();
      }

      @Override
      public List<TableSchema> tableSchemas() {
        return described.stream().map(SourceTable::schema).toList();
      }
    };
  }

  @Override
  public CurrentRows openCurrentRows(ConnectorContext context) {
    return new CurrentRowReader(settings);
  }

  @Override
  public boolean isFinite() {
    return settings.until() == PostgresSourceSettings.Until.END;
  }

  @Override
  public boolean isChangeStream() {
    return true;
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public String description() {
    return "postgres:" + String.join(",", settings.tables());
  }
}
