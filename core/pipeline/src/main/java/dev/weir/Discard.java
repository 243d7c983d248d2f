package dev.weir;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.Writer;
import java.util.List;

/** The error destination that stores nothing. */
final class Discard extends SimpleSink implements SimpleSink.Writer {
  @Override
  protected Writer open(SinkContext context) {
    return this;
  }

  @Override
  public Type.Struct columns() {
    return Type.Struct.OPEN;
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    return WriteResult.WRITTEN;
  }

  @Override
  public Batching batching() {
    return ErrorFiles.BATCHING;
  }

  @Override
  public String description() {
    return "discarded";
  }
}
