package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.FormatProvider;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the sources, formats and sinks on the class path. Null means that there is a problem. */
final class Connectors {
  private final Problems problems;

  /** A source, the ending of its files if that is known, and the formats that it brings. */
  record Input(
      Source connector,
      Optional<String> fileExtension,
      Optional<Format> ownFormat,
      Optional<Format> defaultFormat) {}

  Connectors(Problems problems) {
    this.problems = problems;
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

  /** The format of files with this ending, with its default settings. */
  static Optional<Choice> formatOf(String fileExtension, Location location) {
    return formats().values().stream()
        .filter(format -> format.fileExtensions().contains(fileExtension.toLowerCase(Locale.ROOT)))
        .findFirst()
        .map(format -> new Choice(format.name(), Node.Scalar.nothing(location)));
  }

  @Nullable Input source(Choice choice) {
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

  private <S extends Record> @Nullable RowFormat writerFor(
      String fileExtension, FormatFactory<S> factory, Node node) {
    return make(factory, node, defaults -> factory.writer(defaults, fileExtension));
  }

  private <S extends Record> @Nullable Input source(SourceFactory<S> factory, Node node) {
    Context context = new Context(node.location());
    return make(
        factory,
        node,
        settings -> {
          Source source = factory.create(settings, context);
          Function<String, Optional<Format>> readerFor =
              ending -> formatOf(ending, node.location()).map(this::reader);
          if (source instanceof FormatProvider provider) {
            Optional<Format> format = provider.defaultFormat(readerFor);
            return new Input(
                source,
                Optional.empty(),
                provider.isFormatFixed() ? format : Optional.empty(),
                format);
          }
          return new Input(
              source,
              factory.fileExtension(settings),
              factory.ownFormat(settings),
              factory.defaultFormat(readerFor));
        });
  }

  private <S extends Record> @Nullable Format reader(FormatFactory<S> factory, Node node) {
    return make(factory, node, factory::reader);
  }

  private <S extends Record> @Nullable RowFormat writer(FormatFactory<S> factory, Node node) {
    return make(factory, node, settings -> factory.writer(settings, ""));
  }

  private <S extends Record> @Nullable Sink sink(SinkFactory<S> factory, Node node) {
    return make(factory, node, settings -> factory.create(settings, new Context(node.location())));
  }

  private <S extends Record, T> @Nullable T make(
      ConnectorFactory<S> factory, Node node, Function<S, T> maker) {
    S settings = new SettingsBinder(problems).bind(node, factory.settingsType());
    return settings == null ? null : problems.attempt(node, () -> maker.apply(settings));
  }

  private record Context(Location location) implements FactoryContext {
    @Override
    public Path directory() {
      return location.directory();
    }

    @Override
    public RowFormat writerFor(String fileExtension) {
      Optional<Choice> format = formatOf(fileExtension, location);
      if (format.isEmpty()) {
        return Json.linesWriter();
      }
      Problems problems = new Problems();
      RowFormat writer =
          new Connectors(problems)
              .writerFor(
                  fileExtension,
                  requireNonNull(formats().get(format.get().name())),
                  format.get().settings());
      problems.throwIfAny();
      return requireNonNull(writer);
    }
  }
}
