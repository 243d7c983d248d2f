package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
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
final class Connectors {
  static final String BATCH = "batch";

  private final Problems problems;
  private final SettingsBinder binder;

  Connectors(Problems problems) {
    this.problems = problems;
    this.binder = new SettingsBinder(problems);
  }

  @Nullable Source source(Choice choice) {
    return source(requireNonNull(Factories.sources().get(choice.name())), choice.settings());
  }

  @Nullable Format reader(Choice choice) {
    return reader(requireNonNull(Factories.formats().get(choice.name())), choice.settings());
  }

  @Nullable RowFormat writer(Node node) {
    Choice choice = Choice.of(node, "format", Factories.formats().keySet(), List.of(), problems);
    return choice == null
        ? null
        : writer(requireNonNull(Factories.formats().get(choice.name())), choice.settings());
  }

  @Nullable Sink sink(Choice choice) {
    return sink(requireNonNull(Factories.sinks().get(choice.name())), choice.settings());
  }

  /**
   * The sink's own batching, overridden by the file's {@code batch} key, which every sink takes.
   * Null if the file has no such key, or if the sink's settings record has read it.
   */
  @Nullable Batching batching(Choice choice, @Nullable Sink sink) {
    Node written = choice.settings().get(BATCH);
    if (written == null || declaresBatch(requireNonNull(Factories.sinks().get(choice.name())))) {
      return null;
    }
    return binder.override(sink == null ? Batching.DEFAULT : sink.batching(), written);
  }

  static boolean declaresBatch(SinkFactory<?> factory) {
    return Arrays.stream(factory.settingsType().getRecordComponents())
        .anyMatch(component -> component.getName().equals(BATCH));
  }

  private <S extends Record> @Nullable Source source(SourceFactory<S> factory, Node node) {
    Context context = new Context(node.location().directory());
    return make(factory, node, List.of(), settings -> factory.create(settings, context));
  }

  private <S extends Record> @Nullable Sink sink(SinkFactory<S> factory, Node node) {
    Context context = new Context(node.location().directory());
    return make(factory, node, List.of(BATCH), settings -> factory.create(settings, context));
  }

  private <S extends Record> @Nullable Format reader(FormatFactory<S> factory, Node node) {
    return make(factory, node, List.of(), factory::reader);
  }

  private <S extends Record> @Nullable RowFormat writer(FormatFactory<S> factory, Node node) {
    return make(factory, node, List.of(), settings -> factory.writer(settings, ""));
  }

  private <S extends Record, T> @Nullable T make(
      ConnectorFactory<S> factory, Node node, List<String> otherKeys, Function<S, T> create) {
    Class<S> type = factory.settingsType();
    S settings =
        type.cast(
            binder.record(node, type, null, otherKeys, values -> newSettings(factory, values)));
    return settings == null ? null : problems.attempt(node, () -> create.apply(settings));
  }

  private static Object newSettings(ConnectorFactory<?> factory, @Nullable Object[] components) {
    try {
      return factory.newSettings(components);
    } catch (AbstractMethodError e) {
      throw Factories.outdated(factory.getClass().getName());
    }
  }

  private record Context(Path directory) implements FactoryContext {
    @Override
    public RowFormat writerFor(String fileExtension) {
      return Factories.formatOf(fileExtension)
          .map(format -> format.defaultWriter(fileExtension))
          .orElseGet(Json::linesWriter);
    }
  }
}
