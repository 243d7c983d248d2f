package dev.weir.yaml;

import dev.weir.api.config.Connector;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatProvider;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A source, a format and a sink that need no server. */
final class TestConnectors {
  /** The latest sink of each {@code id}. */
  static final Map<String, ScriptedSink> SINKS = new ConcurrentHashMap<>();

  private TestConnectors() {}

  @Connector("memory")
  record Memory(@Default("[]") List<String> payloads, @Default("lines") String ending)
      implements Source, FormatProvider {
    @Override
    public SourceConnection connect(SourceContext context) {
      return MemorySource.of(payloads.toArray(String[]::new)).connect(context);
    }

    @Override
    public boolean isFinite() {
      return true;
    }

    @Override
    public Optional<Format> defaultFormat(Function<String, Optional<Format>> readerFor) {
      return readerFor.apply(ending);
    }
  }

  record CaptureSettings(@Setting("Names the sink.") String id) {}

  @Connector("capture")
  static Sink capture(CaptureSettings settings) {
    ScriptedSink sink = new ScriptedSink();
    SINKS.put(settings.id(), sink);
    return sink;
  }

  @Connector("lines")
  static Format linesReader() {
    return Json.lines(Row.class).format();
  }

  @Connector("lines")
  static RowFormat linesWriter() {
    return Json.linesWriter();
  }
}
