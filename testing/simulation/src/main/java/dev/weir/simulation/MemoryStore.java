package dev.weir.simulation;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.testkit.ScriptedSink;
import dev.weir.toolkit.store.ErrorStore;
import dev.weir.toolkit.store.JsonText;
import dev.weir.toolkit.store.RowLog;
import dev.weir.toolkit.text.ValueJson;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** An error destination in memory that gives its records back, as JSON, for a replay. */
record MemoryStore(ScriptedSink errors, ScriptedSink resolved) implements Sink, ErrorStore {
  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return errors.connect(context);
  }

  @Override
  public Batching batching() {
    return errors.batching();
  }

  @Override
  public String description() {
    return "memory";
  }

  @Override
  public RowLog records(JsonText json) {
    return new Log(errors, json);
  }

  @Override
  public RowLog resolutions(JsonText json) {
    return new Log(resolved, json);
  }

  private record Log(ScriptedSink sink, JsonText json) implements RowLog {
    @Override
    public Reader openReader() {
      return new LogReader(sink, json);
    }
  }

  private static final class LogReader implements RowLog.Reader {
    private final ScriptedSink sink;
    private final JsonText json;
    private final List<byte[]> visited = new ArrayList<>();

    LogReader(ScriptedSink sink, JsonText json) {
      this.sink = sink;
      this.json = json;
    }

    @Override
    public boolean readNew(RowLog.Visitor visitor) {
      List<Row> rows = sink.rows();
      for (Row row : rows.subList(visited.size(), rows.size())) {
        visited.add(ValueJson.bytes(row));
        visitor.visit(0, visited.size() - 1, ByteBuffer.wrap(visited.getLast()));
      }
      return true;
    }

    @Override
    public void rewind() {
      visited.clear();
    }

    @Override
    public Row read(int segment, long position) {
      return json.parse(visited.get((int) position));
    }

    @Override
    public void close() {}
  }
}
