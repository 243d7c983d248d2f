package dev.weir.file;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatProvider;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Rewindable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads files, each as a lane of its own. One worker takes them in name order, so that a sink that
 * writes by key ends with the values of the last file.
 */
public final class FileSource implements Source, Rewindable, FormatProvider {
  private static final Pattern EXTENSION = Pattern.compile("\\.(?!gz$|zst$)(\\w+)(\\.gz|\\.zst)?$");

  private final FileSourceSettings settings;
  private final FollowTuning tuning;

  /**
   * The timing and limits of following files, which only tests change.
   *
   * @param interval the least time between two scans
   * @param quietPeriod how long a rotated file or an archive must be unchanged to count as complete
   */
  record FollowTuning(Duration interval, Duration quietPeriod, int maxOpenFiles) {
    static final FollowTuning DEFAULT =
        new FollowTuning(Duration.ofMillis(200), Duration.ofMinutes(1), 64);
  }

  public FileSource(FileSourceSettings settings) {
    this(settings, FollowTuning.DEFAULT);
  }

  FileSource(FileSourceSettings settings, FollowTuning tuning) {
    this.settings = settings;
    this.tuning = tuning;
  }

  /** In a pipeline file, the path {@code -} stands for standard input. */
  @Connector("file")
  static Source create(FileSourceSettings settings) {
    // A relative path has been resolved against the pipeline file's folder by now.
    if (!settings.path().endsWith("-")) {
      return new FileSource(settings);
    }
    Settings.require(
        settings.minAge().isZero() && settings.moveTo() == null,
        "path",
        "is standard input, which takes neither min_age nor move_to");
    return new StdinSource();
  }

  /** A file, the files directly in a folder, or a glob such as {@code incoming/*.jsonl}. */
  public static FileSource of(Path path) {
    return new FileSource(FileSourceSettings.builder().path(path).build());
  }

  /**
   * Makes the next run read every file from its start. Call it while no run uses the directory.
   *
   * @param stateDirectory the pipeline's own folder in the data directory; it need not exist
   */
  public static void forgetCheckpoint(Path stateDirectory) {
    Checkpoint.delete(stateDirectory);
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return new FileConnection(settings, tuning, context);
  }

  @Override
  public boolean isFinite() {
    return !settings.follow();
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public boolean hasProgress(Path stateDirectory) {
    FilePattern pattern = new FilePattern(settings.path());
    return Checkpoint.load(stateDirectory).entries().stream()
        .filter(entry -> entry.progress().checkedBytes() > 0 && pattern.wouldMatch(entry.path()))
        // Without follow, a file that has been renamed or replaced is read from its start anyway.
        .anyMatch(entry -> settings.follow() || entry.progress().isContinuedBy(entry.path()));
  }

  @Override
  public void rewind(Path stateDirectory) {
    forgetCheckpoint(stateDirectory);
  }

  @Override
  public boolean reads(Sink sink) {
    return sink instanceof FileSink files
        && files.sampleNames().anyMatch(new FilePattern(settings.path())::wouldRead);
  }

  @Override
  public Optional<Format> defaultFormat(Function<String, Optional<Format>> readerFor) {
    return fileExtension().flatMap(readerFor);
  }

  /** The extension of the path or, for a folder or a glob that has none, of the first file. */
  Optional<String> fileExtension() {
    FilePattern pattern = new FilePattern(settings.path());
    return extensionOf(pattern.glob())
        .or(() -> pattern.find().stream().findFirst().flatMap(FileSource::extensionOf));
  }

  private static Optional<String> extensionOf(Path path) {
    Matcher extension = EXTENSION.matcher(path.toString().toLowerCase(Locale.ROOT));
    return extension.find() ? Optional.of(extension.group(1)) : Optional.empty();
  }

  @Override
  public String description() {
    return "file:" + settings.path();
  }
}
