package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Payload;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.file.FileSource.FollowTuning;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.source.NothingToRead;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file source during one run. The worker and the reading thread share its immutable fields. */
final class FileConnection implements SourceConnection {
  final FileSourceSettings settings;
  final FollowTuning tuning;
  final SourceContext context;

  /** One for the run, so that a format warns of a file once, however often that is opened. */
  final Framing framing;

  final @Nullable FileMover mover;

  /** Null in a preview. */
  final @Nullable Checkpoint checkpoint;

  private final FilePattern pattern;

  FileConnection(FileSourceSettings settings, FollowTuning tuning, SourceContext context) {
    this.settings = settings;
    this.tuning = tuning;
    this.context = context;
    this.framing = context.framing();
    this.pattern = new FilePattern(settings.path());
    this.checkpoint = context.isPreview() ? null : Checkpoint.load(context.stateDirectory());
    if (findFiles().isEmpty() && !mayAppearLater()) {
      throw notFound();
    }
    this.mover = settings.moveTo() == null ? null : new FileMover(pattern, settings.moveTo());
  }

  /** A missing path without wildcards may be misspelt, unless an earlier run has followed it. */
  private boolean mayAppearLater() {
    return settings.follow()
        && (pattern.hasWildcards()
            || knownFiles().stream().anyMatch(known -> pattern.wouldMatch(known.path())));
  }

  List<Checkpoint.Entry> knownFiles() {
    return checkpoint == null ? List.of() : checkpoint.entries();
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    return worker == 0 ? new FilesReader(this, listener) : new NothingToRead();
  }

  @Override
  public Stream<Payload> firstPayloads() {
    AtomicBoolean hasFirst = new AtomicBoolean();
    return findFiles().stream()
        .mapMulti(
            (file, payloads) -> {
              try {
                Payload first = firstPayload(file);
                if (first != null) {
                  hasFirst.set(true);
                  payloads.accept(first);
                }
              } catch (WeirException e) {
                // A later file's fault is reported when the run reaches that file.
                if (!hasFirst.get()) {
                  throw e;
                }
              }
            });
  }

  private @Nullable Payload firstPayload(Path file) {
    try (CheckedContent bytes = new CheckedContent(file);
        InputStream content = Compression.decompress(bytes)) {
      Instant now = Instant.now();
      FileVersion version = FileVersion.of(file, now);
      if (!version.isUnchangedFor(settings.minAge(), now)) {
        return null;
      }
      Frame frame = HoleSkipping.open(framing, content, 0).next();
      Lane lane = new Lane(file.toString(), version.identity());
      return frame == null ? null : FrameList.payloadOf(lane, frame);
    } catch (NoSuchFileException | CheckedContent.RewrittenException _) {
      return null;
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    } catch (WeirException e) {
      throw e.with(ErrorField.FILE, file);
    }
  }

  List<Path> findFiles() {
    List<Path> files = pattern.find();
    // If an unmounted volume counted as empty, the progress of all its files would be forgotten.
    if (files.isEmpty() && !Files.isDirectory(pattern.folder())) {
      throw notFound();
    }
    Path state = FilePaths.absolute(context.stateDirectory());
    for (Path file : files) {
      if (FilePaths.absolute(file).startsWith(state)) {
        throw Errors.CONFIGURATION_INVALID
            .because("the pipeline would read its own state or error records")
            .with(ErrorField.SETTING, "path")
            .with(ErrorField.FILE, file)
            .with(ErrorField.REMEDY, "Narrow the path, or move the data directory.");
      }
    }
    return files;
  }

  private WeirException notFound() {
    return Errors.NOT_FOUND.because("no file matches").with(ErrorField.FILE, settings.path());
  }
}
