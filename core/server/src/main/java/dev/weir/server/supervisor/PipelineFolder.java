package dev.weir.server.supervisor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a supervisor in step with the pipeline files of a folder. It compares the files' contents,
 * because file events and modification times miss changes on network mounts and behind links. A
 * change is applied only once two scans agree on it, so that a half-written file is ignored. It
 * scans twice a second, on a thread of its own.
 */
public final class PipelineFolder implements AutoCloseable {
  private static final long SCAN_INTERVAL_MILLIS = 500;

  /** Invalid files are retried, since the cause may be a missing secret or table. */
  private static final int SCANS_BETWEEN_RETRIES = 30;

  /** Only this much of a file is hashed. A larger file is refused anyway. */
  private static final int MAX_BYTES = 2 << 20;

  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Path directory;
  private final Predicate<Path> isIgnored;
  private final Defaults defaults;
  private final PipelineSupervisor supervisor;
  private final SortedMap<Path, FileState> files = new TreeMap<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("weir-folder").factory());
  private @Nullable Map<Path, String> lastVersions;
  private CompletableFuture<?> removedHaveDrained = CompletableFuture.completedFuture(null);
  private long scans;
  private boolean isFailing;

  /** The digest at the last attempt to load a file, and its last valid version. */
  private record FileState(
      String version, @Nullable PipelineVersion valid, @Nullable InvalidFile fault) {}

  public PipelineFolder(
      Path directory, Predicate<Path> isIgnored, Defaults defaults, PipelineSupervisor supervisor) {
    this.directory = directory;
    this.isIgnored = isIgnored;
    this.defaults = defaults;
    this.supervisor = supervisor;
  }

  /** Loads every file on the calling thread, and throws if the folder cannot be listed. */
  public void start() {
    scan();
    var _ =
        thread.scheduleWithFixedDelay(
            this::scanOrWarn, SCAN_INTERVAL_MILLIS, SCAN_INTERVAL_MILLIS, MILLISECONDS);
  }

  /** Waits for a scan in progress. */
  @Override
  public void close() {
    thread.close();
  }

  private void scanOrWarn() {
    try {
      scan();
      isFailing = false;
    } catch (Throwable thrown) {
      if (!isFailing) {
        String reason = Errors.INTERNAL_FAILURE.wrap(thrown).getMessage();
        LOG.log(Level.WARNING, () -> "The pipelines stay as they are, after " + reason);
      }
      isFailing = true;
    }
  }

  /** Applies the changes that the previous scan also saw. */
  private void scan() {
    Map<Path, String> versions = versions();
    Map<Path, String> earlier = Objects.requireNonNullElse(lastVersions, versions);
    lastVersions = versions;
    supervisor.setFileCount(versions.size());
    boolean retries = ++scans % SCANS_BETWEEN_RETRIES == 0;
    if (retries) {
      supervisor.pipelines().forEach(ManagedPipeline::retryRefusedEdit);
    }
    for (Path file : new ArrayList<>(files.keySet())) {
      if (!versions.containsKey(file) && !earlier.containsKey(file)) {
        retire(Objects.requireNonNull(files.remove(file)).valid);
        // Another file may have been refused because it has this pipeline's name.
        retries = true;
      }
    }
    for (Map.Entry<Path, String> file : new TreeMap<>(versions).entrySet()) {
      FileState known = files.get(file.getKey());
      String version = file.getValue();
      boolean isDue =
          known == null || !known.version.equals(version) || (retries && known.fault != null);
      if (isDue && version.equals(earlier.get(file.getKey()))) {
        files.put(file.getKey(), load(file.getKey(), version, known));
      }
    }
    supervisor.unloadable =
        files.values().stream().map(FileState::fault).filter(Objects::nonNull).toList();
  }

  private FileState load(Path file, String version, @Nullable FileState known) {
    PipelineVersion before = known == null ? null : known.valid;
    try {
      PipelineVersion loaded =
          new PipelineVersion(file, version, StepPipeline.load(file, defaults));
      requireUniqueName(loaded);
      if (before != null && !before.name().equals(loaded.name())) {
        retire(before);
      }
      if (before == null || !before.isSameAs(loaded)) {
        // A pipeline that has only been renamed may need the port that the old one holds.
        supervisor.managed(loaded).define(loaded, removedHaveDrained);
      }
      return new FileState(version, loaded, null);
    } catch (Throwable thrown) {
      WeirException failure = Errors.INTERNAL_FAILURE.wrap(thrown);
      InvalidFile fault = new InvalidFile(file, before == null ? null : before.name(), failure);
      if (known == null || known.fault == null || !known.version.equals(version)) {
        LOG.log(Level.WARNING, fault::describe);
      }
      return new FileState(version, before, fault);
    }
  }

  private void requireUniqueName(PipelineVersion loaded) {
    for (FileState other : files.values()) {
      PipelineVersion taken = other.valid;
      if (taken != null
          && taken.name().equals(loaded.name())
          && !taken.file().equals(loaded.file())) {
        throw Errors.CONFIGURATION_INVALID
            .because("the name " + loaded.name() + " is that of " + taken.file().getFileName())
            .with(ErrorField.SETTING, "pipeline.name")
            .with(ErrorField.FILE, loaded.file())
            .with(ErrorField.REMEDY, "Give each pipeline a name of its own.");
      }
    }
  }

  private void retire(@Nullable PipelineVersion definition) {
    if (definition != null) {
      LOG.log(Level.INFO, () -> definition.name() + " is no longer in " + definition.file());
      removedHaveDrained =
          CompletableFuture.allOf(removedHaveDrained, supervisor.managed(definition).retire());
    }
  }

  private Map<Path, String> versions() {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .filter(file -> String.valueOf(file.getFileName()).matches("[^.].*\\.ya?ml"))
          .filter(file -> Files.isRegularFile(file) && !isIgnored.test(file))
          .collect(Collectors.toMap(file -> file, PipelineFolder::versionOf, (first, _) -> first));
    } catch (IOException | UncheckedIOException e) {
      throw Errors.CONFIGURATION_INVALID
          .causedBy(e)
          .with(ErrorField.FILE, directory)
          .with(ErrorField.REASON, "it is not a folder that can be read")
          .with(ErrorField.REMEDY, "Name the folder that holds the pipeline files.");
    }
  }

  private static String versionOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return ErrorIds.digest(new String(in.readNBytes(MAX_BYTES), StandardCharsets.ISO_8859_1));
    } catch (IOException _) {
      // Loading the file will report the failure.
      return "unreadable";
    }
  }
}
