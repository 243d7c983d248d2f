package dev.weir.yaml;

import static java.util.Objects.requireNonNullElse;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.file.FileSinkSettings;
import dev.weir.toolkit.request.ReplySink;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code errors} section. */
final class ErrorSection {
  static final String FILE = "file";
  static final String DISCARD = "discard";
  static final String ORIGIN = "origin";
  static final String NO_LIMIT = "none";

  final Keys keys;
  final ErrorLimit limit;
  @Nullable ErrorFiles files;

  /** Null if error records are discarded. */
  @Nullable Sink destination;

  /** Whether the destination is files whose folder the section does not name. */
  boolean usesDataDirectory;

  private final Problems problems;
  private final SettingsBinder binder;
  private @Nullable Batching batch;

  record Keys(
      @Setting("Where error records go: `file` (the default), `discard`, `origin` or any sink.")
          @Nullable Node to,
      @Setting("What is kept: the `original` bytes, the `current` value, or `both`.")
          @Default("both")
          ErrorContent record,
      @Setting("Replaces the default policy of each stage and sink that has no `on_error`.")
          @Nullable ErrorPolicy defaultPolicy,
      @Setting("Stops a pipeline that makes too many errors. By default, `{ in_a_row: 1000 }`.")
          @Nullable Node limit) {}

  record FileKeys(
      @Setting("By default, `errors` in the pipeline's folder of the data directory.")
          @Nullable Path directory,
      @Setting("The start of each file's name; `errors` by default.") @Nullable String prefix,
      @Setting(value = "The size at which a new file is started; 128MiB by default.", size = true)
          @Nullable Long maxFileSize,
      @Setting(value = "The size at which the pipeline stops; 10GiB by default.", size = true)
          @Nullable Long maxTotalSize) {

    ErrorFiles files(Path defaultDirectory) {
      FileSinkSettings.Builder settings =
          ErrorFiles.settings(requireNonNullElse(directory, defaultDirectory));
      if (prefix != null) {
        settings.prefix(prefix);
      }
      if (maxFileSize != null) {
        settings.maxFileSize(maxFileSize);
      }
      if (maxTotalSize != null) {
        settings.maxTotalSize(maxTotalSize);
      }
      return new ErrorFiles(settings.build());
    }
  }

  record LimitKeys(
      @Setting("Stops once a run has made more error records. 0 is strict.") @Nullable Long count,
      @Setting("Stops once a larger share of the window's payloads gave errors.")
          @Nullable Double ratio,
      @Setting("The number of a lane's latest payloads that ratio looks at.")
          @Nullable Integer window,
      @Setting("Stops at this many payloads in a row that gave errors and no good record.")
          @Nullable Integer inARow) {

    ErrorLimit limit() {
      Settings.require(
          Stream.of(count, ratio, inARow).filter(Objects::nonNull).count() == 1,
          "limit",
          "must have one of count, ratio and in_a_row");
      if (ratio != null) {
        return ErrorLimit.ratio(ratio, Settings.required(window, "window"));
      }
      Settings.require(window == null, "window", "needs a ratio");
      return count != null
          ? ErrorLimit.count(count)
          : ErrorLimit.inARow(Objects.requireNonNull(inARow));
    }
  }

  /** {@code defaultDirectory} holds the error files unless the section names another place. */
  ErrorSection(Node section, Path defaultDirectory, Problems problems) {
    this.problems = problems;
    this.binder = new SettingsBinder(problems);
    this.keys = binder.bindOrDefaults(section, Keys.class);
    this.limit = requireNonNullElse(limit(section.get("limit")), ErrorLimit.DEFAULT);
    Node to = section.get("to");
    Set<String> names = new TreeSet<>(Factories.sinks().keySet());
    names.addAll(List.of(FILE, DISCARD, ORIGIN));
    Choice choice =
        to == null || to.isNull()
            ? new Choice(FILE, Node.Scalar.nothing(section.location()))
            : Choice.of(to, "destination", names, List.of(), problems);
    if (choice != null) {
      choose(choice, defaultDirectory);
    }
  }

  void applyTo(Pipeline<?> pipeline) {
    pipeline.errorContent(keys.record).errorLimit(limit);
    if (keys.defaultPolicy != null) {
      pipeline.defaultErrorPolicy(keys.defaultPolicy);
    }
    if (destination == null) {
      pipeline.discardErrors();
    } else {
      pipeline.errorsTo(destination);
    }
    if (batch != null) {
      pipeline.batch(batch);
    }
  }

  private void choose(Choice choice, Path defaultDirectory) {
    Node settings = choice.settings();
    switch (choice.name()) {
      case DISCARD -> binder.entries(settings, List.of());
      case ORIGIN -> {
        binder.entries(settings, List.of());
        destination = ReplySink.origin();
      }
      case FILE -> {
        FileKeys file = binder.bind(settings, FileKeys.class);
        files =
            file == null ? null : problems.attempt(settings, () -> file.files(defaultDirectory));
        destination = files == null ? null : files.sink();
        usesDataDirectory = file != null && file.directory() == null;
      }
      default -> {
        Connectors connectors = new Connectors(problems);
        destination = connectors.sink(choice);
        batch = connectors.batching(choice, destination);
      }
    }
  }

  private @Nullable ErrorLimit limit(@Nullable Node node) {
    if (node == null || node.isNull()) {
      return null;
    }
    if (node instanceof Node.Scalar scalar) {
      if (!scalar.text().equals(NO_LIMIT)) {
        problems.invalid(
            node.location(),
            "must be none, or say what is limited",
            "Write { count: N }, { ratio: R, window: N }, { in_a_row: N } or none.");
      }
      return ErrorLimit.NONE;
    }
    LimitKeys written = binder.bind(node, LimitKeys.class);
    return written == null ? null : problems.attempt(node, written::limit);
  }
}
