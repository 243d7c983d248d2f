package dev.weir.yaml;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.Setting;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A source, a format and a sink that need no server. */
public final class TestConnectors {
  /** The latest sink of each {@code id}. */
  static final Map<String, ScriptedSink> SINKS = new ConcurrentHashMap<>();

  private TestConnectors() {}

  record MemorySettings(List<String> payloads, @Nullable String ending) {
    static final MemorySettings DEFAULT = new MemorySettings(List.of(), "lines");
  }

  record CaptureSettings(@Setting("Names the sink.") String id) {}

  record LinesSettings() {}

  public static final class Memory implements SourceFactory<MemorySettings> {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public Class<MemorySettings> settingsType() {
      return MemorySettings.class;
    }

    @Override
    public Source create(MemorySettings settings, FactoryContext context) {
      return MemorySource.of(settings.payloads().toArray(String[]::new));
    }

    @Override
    public Optional<String> fileExtension(MemorySettings settings) {
      return Optional.ofNullable(settings.ending());
    }
  }

  public static final class Capture implements SinkFactory<CaptureSettings> {
    @Override
    public String name() {
      return "capture";
    }

    @Override
    public Class<CaptureSettings> settingsType() {
      return CaptureSettings.class;
    }

    @Override
    public Sink create(CaptureSettings settings, FactoryContext context) {
      ScriptedSink sink = new ScriptedSink();
      SINKS.put(settings.id(), sink);
      return sink;
    }
  }

  public static final class Lines implements FormatFactory<LinesSettings> {
    @Override
    public String name() {
      return "lines";
    }

    @Override
    public Class<LinesSettings> settingsType() {
      return LinesSettings.class;
    }

    @Override
    public Format reader(LinesSettings settings) {
      return Json.lines(Row.class).format();
    }

    @Override
    public RowFormat writer(LinesSettings settings) {
      return Json.linesWriter();
    }

    @Override
    public List<String> fileExtensions() {
      return List.of("lines");
    }
  }
}
