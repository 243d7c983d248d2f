package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.file.CheckedContent.RewrittenException;
import dev.weir.file.FileSource.FollowTuning;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.source.ReadAhead;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The reading thread: lists the files, and reads what is new in each, one file at a time. */
final class FileScanner {
  /** The pause between scans as a multiple of the listing's duration, to bound CPU use. */
  private static final int PAUSE_FACTOR = 20;

  private final FileSourceSettings settings;
  private final FollowTuning tuning;
  private final FileConnection source;
  private final Set<TrackedFile> tracked;
  private final ReadAhead<InputFile.Batch> readAhead;
  private final List<InputFile> open = new ArrayList<>();
  private final List<Path> tooYoung = new ArrayList<>();
  private long unstampedFiles;

  FileScanner(
      FileConnection source, Set<TrackedFile> tracked, ReadAhead<InputFile.Batch> readAhead) {
    this.settings = source.settings;
    this.tuning = source.tuning;
    this.source = source;
    this.tracked = tracked;
    this.readAhead = readAhead;
  }

  /** Scans once, or until the thread is interrupted. */
  void run() {
    boolean repeats = settings.follow() && !source.context.isPreview();
    try {
      long pauseNanos = scan();
      while (repeats && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(pauseNanos);
        pauseNanos = scan();
      }
      if (!repeats && !tooYoung.isEmpty()) {
        reportTooYoung();
      }
    } finally {
      open.forEach(InputFile::close);
    }
  }

  /** Returns the nanoseconds to wait before the next scan. */
  private long scan() {
    tooYoung.clear();
    long startNanos = System.nanoTime();
    List<Path> matches = source.findFiles();
    long listingNanos = System.nanoTime() - startNanos;
    new FileLocator(tracked, settings, tuning.quietPeriod(), matches)
        .locate()
        .forEach(this::process);
    return Math.max(tuning.interval().toNanos(), PAUSE_FACTOR * listingNanos);
  }

  private void process(ListedFile listed) {
    TrackedFile file = listed.tracked();
    if (file != null && file.input != null) {
      catchUp(file.input, listed.version(), listed.isRotatedOut());
    } else if (file == null || !isUpToDate(file, listed)) {
      open(listed);
    }
  }

  private boolean isUpToDate(TrackedFile file, ListedFile listed) {
    if (listed.isRotatedOut() || (file.isUnfinishedArchive && isQuiet(listed.version()))) {
      return false;
    }
    // With move_to, a fully read file is opened again, because only a commit moves it.
    return listed.version().equals(file.readVersion)
        || (settings.moveTo() == null
            && listed.version().isFullyReadBy(file.emitted, settings.isTailing()));
  }

  private void open(ListedFile listed) {
    try {
      Instant now = Instant.now();
      FileVersion version = FileVersion.of(listed.path(), now);
      if (version.isUnchangedFor(settings.minAge(), now)) {
        read(listed, version);
      } else {
        tooYoung.add(listed.path());
      }
    } catch (IOException e) {
      failUnlessFollowed(listed.path(), e);
    }
  }

  private void read(ListedFile listed, FileVersion version) throws IOException {
    CheckedContent content = new CheckedContent(listed.path());
    InputFile input;
    try {
      TrackedFile file = recognise(listed, version, content);
      input = new InputFile(file, listed.path(), version, content, source, readAhead);
    } catch (IOException | RuntimeException e) {
      content.close();
      throw e;
    }
    open.add(input);
    if (settings.isTailing()) {
      if (!listed.isRotatedOut()) {
        input.file.realPath = FilePaths.real(listed.path());
      }
      catchUp(input, version, listed.isRotatedOut());
      closeIdlestIfTooManyOpen();
    } else {
      runGuarded(input, input::readToEnd);
    }
  }

  /** Returns the tracked file whose checksum this file matches, or else a new one. */
  private TrackedFile recognise(ListedFile listed, FileVersion version, CheckedContent content)
      throws IOException {
    if (settings.follow() && !listed.stillHasItsName()) {
      // The next scan handles the file that has taken the name.
      throw new NoSuchFileException(listed.path().toString());
    }
    TrackedFile known = listed.tracked();
    if (known != null) {
      if (content.continues(known.emitted)) {
        return known;
      }
      markOverwritten(known);
      if (settings.isTailing()) {
        // The next scan looks for a copy of the old file first.
        throw new RewrittenException();
      }
    }
    // Within one tick of the file system's clock, two files can get the same identity.
    boolean mayCollide = settings.follow() && version.stamp().isEmpty();
    String identity = version.identity() + (mayCollide ? "-" + unstampedFiles++ : "");
    TrackedFile file = new TrackedFile(listed.path(), identity, version);
    tracked.add(file);
    return file;
  }

  /** A tailed file stays tracked, because a rotation may have left a copy of it. */
  private void markOverwritten(TrackedFile file) {
    file.isOverwritten = true;
    if (!settings.isTailing()) {
      tracked.remove(file);
    }
  }

  private void catchUp(InputFile input, FileVersion version, boolean isRotatedOut) {
    runGuarded(input, () -> input.readAppended(version, isRotatedOut));
    // A writer may still hold a rotated file open, or be writing an archive.
    boolean isComplete =
        isRotatedOut
            ? input.isIdleFor(tuning.quietPeriod())
            : input.file.isUnfinishedArchive && isQuiet(version);
    if (isComplete && input.file.input != null) {
      runGuarded(input, input::readToEnd);
    }
  }

  /** A file that is rotated out is read to its end before it is closed. */
  private void closeIdlestIfTooManyOpen() {
    if (open.size() >= tuning.maxOpenFiles()) {
      InputFile idlest = Collections.min(open, Comparator.comparingLong(InputFile::activeAtNanos));
      runGuarded(idlest, idlest.isRotatedOut() ? idlest::readToEnd : idlest::close);
      if (!idlest.isRotatedOut()) {
        idlest.file.prefix = null;
      }
    }
  }

  /** Runs a read, and closes the file if it was truncated, overwritten or deleted meanwhile. */
  private void runGuarded(InputFile input, Coroutine.Work work) {
    try {
      work.run();
    } catch (IOException e) {
      failUnlessFollowed(input.path, e);
      input.close();
      markOverwritten(input.file);
    } catch (WeirException e) {
      throw e.with(ErrorField.FILE, input.path);
    }
    if (input.file.input == null) {
      open.remove(input);
    }
  }

  /** A followed file may be deleted or rewritten at any time, and the next scan deals with that. */
  private void failUnlessFollowed(Path path, IOException e) {
    if (!settings.follow()
        || !(e instanceof NoSuchFileException || e instanceof RewrittenException)) {
      throw Disk.readFailure(path, e);
    }
  }

  private boolean isQuiet(FileVersion version) {
    return version.isUnchangedFor(tuning.quietPeriod(), Instant.now());
  }

  private void reportTooYoung() {
    String others = tooYoung.size() == 1 ? "" : " and " + (tooYoung.size() - 1) + " more";
    String message = "Left for a later run, as younger than min_age: " + tooYoung.getFirst();
    System.getLogger("dev.weir").log(Level.WARNING, message + others);
  }
}
