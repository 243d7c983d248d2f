package dev.weir.yaml;

import dev.weir.api.factory.ConnectorFactory;
import dev.weir.api.factory.FactoryContext;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.json.Json;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the sources, formats and sinks that a file names, with the factories on the class path. A
 * method that returns null has added a problem.
 */
record Connectors(Problems problems) {
  static final String BATCH = "batch";

  @Nullable Source source(Choice choice) {
    SourceFactory<Record> factory = choice.in(Factories.sources());
    return make(factory, choice, settings -> factory.create(settings, new Context(choice)));
  }

  @Nullable Format reader(Choice choice) {
    FormatFactory<Record> factory = choice.in(Factories.formats());
    return make(factory, choice, factory::reader);
  }

  @Nullable RowFormat writer(Choice choice) {
    FormatFactory<Record> factory = choice.in(Factories.formats());
    return make(factory, choice, settings -> factory.writer(settings, ""));
  }

  @Nullable Sink sink(Choice choice) {
    SinkFactory<Record> factory = choice.in(Factories.sinks());
    return make(factory, choice, settings -> factory.create(settings, new Context(choice)));
  }

  /**
   * The sink's own batching, overridden by the file's {@code batch} key, which every sink takes.
   * Null if the file has no such key, or if the sink's settings record has read it.
   */
  @Nullable Batching batching(Choice choice, @Nullable Sink sink) {
    Node written = choice.settings().get(BATCH);
    if (written == null || declaresBatch(choice.in(Factories.sinks()))) {
      return null;
    }
    return new SettingsBinder(problems)
        .override(sink == null ? Batching.DEFAULT : sink.batching(), written);
  }

  static boolean declaresBatch(SinkFactory<?> factory) {
    return Arrays.stream(factory.settingsType().getRecordComponents())
        .anyMatch(component -> component.getName().equals(BATCH));
  }

  private <T> @Nullable T make(
      ConnectorFactory<Record> factory, Choice choice, Function<Record, T> create) {
    Node node = choice.settings();
    List<String> otherKeys = factory instanceof SinkFactory ? List.of(BATCH) : List.of();
    Object settings =
        new SettingsBinder(problems)
            .record(node, factory.settingsType(), null, otherKeys, factory::newSettings);
    return settings == null ? null : problems.attempt(node, () -> create.apply((Record) settings));
  }

  private record Context(Choice choice) implements FactoryContext {
    @Override
    public Path directory() {
      return choice.settings().location().directory();
    }

    @Override
    public RowFormat writerFor(String fileExtension) {
      return Factories.formatOf(fileExtension)
          .map(format -> format.defaultWriter(fileExtension))
          .orElseGet(Json::linesWriter);
    }
  }
}
