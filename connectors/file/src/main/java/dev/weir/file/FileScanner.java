package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.file.CheckedContent.RewrittenException;
import dev.weir.file.FileSource.Following;
import dev.weir.file.FileTracker.Reason;
import dev.weir.file.FileTracker.Visit;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The reading thread: looks at the files, and reads what is new in each, one file at a time. */
final class FileScanner {
  /** A pause is this many times as long as a listing, so that a large folder costs little CPU. */
  private static final int PAUSE_FACTOR = 20;

  private final FileSourceSettings settings;
  private final Following following;
  private final Supplier<List<Path>> finder;
  private final FileTracker tracker;
  private final InputFile.Setup setup;
  private final List<InputFile> open = new ArrayList<>();
  private final List<Path> tooYoung = new ArrayList<>();
  private long unsettledFiles;

  FileScanner(
      FileSourceSettings settings,
      Following following,
      Supplier<List<Path>> finder,
      FileTracker tracker,
      InputFile.Setup setup) {
    this.settings = settings;
    this.following = following;
    this.finder = finder;
    this.tracker = tracker;
    this.setup = setup;
  }

  /** Scans once, or until the thread is interrupted. */
  void run(boolean repeats) {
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
    List<Path> matches = finder.get();
    long listingNanos = System.nanoTime() - startNanos;
    tracker.plan(matches).forEach(this::visit);
    return Math.max(following.interval().toNanos(), PAUSE_FACTOR * listingNanos);
  }

  private void visit(Visit visit) {
    TrackedFile file = visit.file();
    if (file != null && file.input != null) {
      catchUp(file.input, visit);
    } else if (file == null || !isUpToDate(file, visit)) {
      open(visit);
    }
  }

  private boolean isUpToDate(TrackedFile file, Visit visit) {
    if (visit.reason() == Reason.DEPARTED || (file.isUnendedArchive && isQuiet(visit.version()))) {
      return false;
    }
    // A finished file that is still here has to pass through a commit to be moved.
    return visit.version().equals(file.seen)
        || (settings.moveTo() == null
            && visit.version().isFinishedBy(file.handed, settings.tails()));
  }

  private void open(Visit visit) {
    try {
      Instant now = Instant.now();
      FileVersion version = FileVersion.of(visit.path(), now);
      if (version.isUnchangedFor(settings.minAge(), now)) {
        read(visit, version);
      } else {
        tooYoung.add(visit.path());
      }
    } catch (IOException e) {
      failUnlessFollowed(visit.path(), e);
    }
  }

  private void read(Visit visit, FileVersion version) throws IOException {
    CheckedContent content = new CheckedContent(visit.path());
    InputFile input;
    try {
      input =
          new InputFile(recognise(visit, version, content), visit.path(), version, content, setup);
    } catch (IOException | RuntimeException e) {
      content.close();
      throw e;
    }
    open.add(input);
    if (settings.tails()) {
      if (visit.reason() != Reason.DEPARTED) {
        input.file().realPath = TrackedFile.real(visit.path());
      }
      catchUp(input, new Visit(visit.path(), version, input.file(), visit.reason()));
      makeRoom();
    } else {
      attempt(input, input::readToEnd);
    }
  }

  /** The known file that this one continues, or else a new one. */
  private TrackedFile recognise(Visit visit, FileVersion version, CheckedContent content)
      throws IOException {
    if (settings.follow()) {
      requireSameNode(visit, FileVersion.of(visit.path(), Instant.now()));
    }
    TrackedFile known = visit.file();
    if (known != null) {
      if (content.continues(known.handed)) {
        return known;
      }
      tracker.noteOverwritten(known);
      if (settings.tails()) {
        // The next scan looks for a copy of the old file first.
        throw new RewrittenException();
      }
    }
    // Within one tick of the clock, two files of one name can look alike.
    boolean mayBeAlike = settings.follow() && version.stamp().isEmpty();
    String identity = version.identity() + (mayBeAlike ? "-" + unsettledFiles++ : "");
    return tracker.add(visit.path(), identity, version);
  }

  /** A name that has passed to another file since the plan was made is left to the next scan. */
  private static void requireSameNode(Visit visit, FileVersion opened) throws NoSuchFileException {
    if (!opened.hasNodeOf(visit.version())) {
      throw new NoSuchFileException(visit.path().toString());
    }
  }

  private void catchUp(InputFile input, Visit visit) {
    attempt(
        input,
        () -> {
          input.readWhatIsThere(visit.version(), visit.reason() == Reason.DEPARTED);
          if (input.hasDeparted()
              ? input.isIdleFor(following.quietPeriod())
              : input.file().isUnendedArchive && isQuiet(visit.version())) {
            input.readToEnd();
          }
        });
  }

  /** Closes the file that has been idle longest. One that has departed is ended for good. */
  private void makeRoom() {
    if (open.size() >= following.maxOpenFiles()) {
      InputFile idlest = Collections.min(open, Comparator.comparingLong(InputFile::activeAtNanos));
      attempt(idlest, idlest.hasDeparted() ? idlest::readToEnd : idlest::close);
      if (!idlest.hasDeparted()) {
        idlest.file().head = null;
      }
    }
  }

  private void attempt(InputFile input, Turns.Work work) {
    try {
      work.run();
    } catch (IOException e) {
      failUnlessFollowed(input.path(), e);
      input.close();
      tracker.noteOverwritten(input.file());
    } catch (WeirException e) {
      throw e.with(ErrorField.FILE, input.path());
    }
    if (input.file().input == null) {
      open.remove(input);
    }
  }

  /** Followed files come, go and start again; the next scan sees what has become of this one. */
  private void failUnlessFollowed(Path path, IOException e) {
    if (!settings.follow()
        || !(e instanceof NoSuchFileException || e instanceof RewrittenException)) {
      throw Disk.readFailure(path, e);
    }
  }

  private boolean isQuiet(FileVersion version) {
    return version.isUnchangedFor(following.quietPeriod(), Instant.now());
  }

  private void reportTooYoung() {
    String others = tooYoung.size() == 1 ? "" : " and " + (tooYoung.size() - 1) + " more";
    System.getLogger("dev.weir")
        .log(
            Level.WARNING,
            "Left for a later run, as younger than min_age: " + tooYoung.getFirst() + others);
  }
}
