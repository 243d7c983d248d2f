package dev.weir;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import java.io.Writer;

/** The error destination that stores nothing. */
final class DiscardingSink implements RowSink {
  @Override
  public Writer open(SinkContext context) {
    return (_, _) -> WriteResult.WRITTEN;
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
