package dev.weir.toolkit.request;

import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.RowTable;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.source.Caller;
import dev.weir.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reply to a request, as a sink. Nothing is written: the worker gives each row to the {@link
 * Caller} whose payload made it.
 */
public final class ReplySink implements Sink {
  private static final ReplySink ORIGIN = new ReplySink(null);

  private final @Nullable RowFormat json;

  private ReplySink(@Nullable RowFormat json) {
    this.json = json;
  }

  /** Returns the records. {@code json} writes each as one JSON object. */
  public static ReplySink respond(RowFormat json) {
    return new ReplySink(json);
  }

  /** The error destination that returns the failed records, and stores none. */
  public static ReplySink origin() {
    return ORIGIN;
  }

  public boolean isOrigin() {
    return json == null;
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return json == null
        ? new Connection<>(new RowTable(Type.Struct.OPEN, false))
        : new Connection<>(new EncodedTable(json.openMessages(description(), context)));
  }

  @Override
  public String description() {
    return isOrigin() ? "origin" : "respond";
  }

  private record Connection<B extends Block>(Table<B> describe)
      implements SinkConnection<B>, Replica<B> {
    @Override
    public List<List<Replica<B>>> shards() {
      return List.of(List.of(this));
    }

    @Override
    public String name() {
      return "caller";
    }

    @Override
    public WriteResult write(B block, String token) {
      throw Errors.CONFIGURATION_INVALID.because("a reply cannot be written through another sink");
    }
  }
}
