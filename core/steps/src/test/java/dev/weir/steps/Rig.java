package dev.weir.steps;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.Setting;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One test's connectors, which a file names as {@code memory}, {@code given} and {@code scripted}.
 */
public final class Rig {
  static final ThreadLocal<Rig> CURRENT = new ThreadLocal<>();

  MemorySource source = new MemorySource(1);
  Format format = Json.lines(Row.class).format();
  volatile Type.Struct recordType;
  final Map<String, Sink> others = new ConcurrentHashMap<>();
  private final Map<String, ScriptedSink> sinks = new ConcurrentHashMap<>();

  ScriptedSink sink(String id) {
    return sinks.computeIfAbsent(id, _ -> new ScriptedSink());
  }

  public record Named(@Setting("Which one.") String id) {
    public static final Named DEFAULT = new Named("out");
  }

  public static final class Sources implements SourceFactory<Named> {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public Class<Named> settingsType() {
      return Named.class;
    }

    @Override
    public Source create(Named settings, FactoryContext context) {
      return CURRENT.get().source;
    }
  }

  public static final class Formats implements FormatFactory<Named> {
    @Override
    public String name() {
      return "given";
    }

    @Override
    public Class<Named> settingsType() {
      return Named.class;
    }

    @Override
    public Format reader(Named settings) {
      return CURRENT.get().format;
    }

    @Override
    public RowFormat writer(Named settings) {
      throw new UnsupportedOperationException("It is only read");
    }

    @Override
    public List<String> fileExtensions() {
      return List.of();
    }
  }

  public static final class Sinks implements SinkFactory<Named> {
    @Override
    public String name() {
      return "scripted";
    }

    @Override
    public Class<Named> settingsType() {
      return Named.class;
    }

    @Override
    public Sink create(Named settings, FactoryContext context) {
      Rig rig = CURRENT.get();
      return rig.others.getOrDefault(settings.id, new TypeNoting(rig, rig.sink(settings.id)));
    }
  }

  private record TypeNoting(Rig rig, Sink sink) implements Sink {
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
