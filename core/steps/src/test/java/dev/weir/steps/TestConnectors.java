package dev.weir.steps;

import dev.weir.api.config.Connector;
import dev.weir.api.config.Default;
import dev.weir.api.format.Format;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One test's connectors, which a file names as {@code memory}, {@code given} and {@code scripted}.
 */
public final class TestConnectors {
  static final ThreadLocal<TestConnectors> CURRENT = new ThreadLocal<>();

  MemorySource source = new MemorySource(1);
  Format format = Json.lines(Row.class).format();
  volatile Type.Struct recordType;
  final Map<String, Sink> others = new ConcurrentHashMap<>();
  private final Map<String, ScriptedSink> sinks = new ConcurrentHashMap<>();

  ScriptedSink sink(String id) {
    return sinks.computeIfAbsent(id, _ -> new ScriptedSink());
  }

  record Named(@Default("out") String id) {}

  @Connector("memory")
  static Source memory() {
    return CURRENT.get().source;
  }

  @Connector("given")
  static Format given() {
    return CURRENT.get().format;
  }

  @Connector("scripted")
  static Sink scripted(Named settings) {
    TestConnectors rig = CURRENT.get();
    return rig.others.getOrDefault(settings.id, new TypeNoting(rig, rig.sink(settings.id)));
  }

  private record TypeNoting(TestConnectors rig, Sink sink) implements Sink {
    @Override
    public SinkConnection<?> connect(SinkContext context) {
      rig.recordType = context.recordType();
      return sink.connect(context);
    }

    @Override
    public Batching batching() {
      return sink.batching();
    }

    @Override
    public String description() {
      return sink.description();
    }
  }
}
