package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.config.model.DefaultText;
import dev.weir.api.config.model.SettingsRecord;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.json.Json;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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

  static Map<String, SourceFactory<?>> sources() {
    return Factories.onClassPath().sources;
  }

  static Map<String, FormatFactory<?>> formats() {
    return Factories.onClassPath().formats;
  }

  static Map<String, SinkFactory<?>> sinks() {
    return Factories.onClassPath().sinks;
  }

  /** The reader for files with this extension, with its format's default settings. */
  static Optional<Format> readerFor(String fileExtension) {
    return formatOf(fileExtension).map(Connectors::defaultReader);
  }

  @Nullable Source source(Choice choice) {
    return source(requireNonNull(sources().get(choice.name())), choice.settings());
  }

  @Nullable Format reader(Choice choice) {
    return reader(requireNonNull(formats().get(choice.name())), choice.settings());
  }

  @Nullable RowFormat writer(Node node) {
    Choice choice = Choice.of(node, "format", formats().keySet(), List.of(), problems);
    return choice == null
        ? null
        : writer(requireNonNull(formats().get(choice.name())), choice.settings());
  }

  @Nullable Sink sink(Choice choice) {
    return sink(requireNonNull(sinks().get(choice.name())), choice.settings());
  }

  /**
   * The sink's own batching, overridden by the file's {@code batch} key, which every sink takes.
   * Null if the file has no such key, or if the sink's settings record has read it.
   */
  @Nullable Batching batching(Choice choice, @Nullable Sink sink) {
    Node written = choice.settings().get(BATCH);
    if (written == null || declaresBatch(requireNonNull(sinks().get(choice.name())))) {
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
    S settings =
        factory.settingsType().cast(binder.record(node, new SettingsRecord(factory), otherKeys));
    return settings == null ? null : problems.attempt(node, () -> create.apply(settings));
  }

  private static Optional<FormatFactory<?>> formatOf(String fileExtension) {
    return formats().values().stream()
        .filter(format -> format.fileExtensions().contains(fileExtension.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  private static <S extends Record> Format defaultReader(FormatFactory<S> format) {
    return format.reader(SettingsRecord.defaults(format));
  }

  private record Context(Path directory) implements FactoryContext {
    @Override
    public RowFormat writerFor(String fileExtension) {
      return formatOf(fileExtension)
          .map(format -> DefaultText.writer(format, fileExtension))
          .orElseGet(Json::linesWriter);
    }
  }
}
