package dev.weir.file;

import static dev.weir.file.RotatedNames.nameOf;

import dev.weir.file.FileTracker.Reason;
import dev.weir.file.FileTracker.Visit;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Tells the new files that must wait, because a rotation is copying or compressing a known file
 * into them. Once the original is truncated or deleted, such a file takes its place.
 */
final class PendingCopies {
  private final Duration quietPeriod;
  private final List<TrackedFile> open = new ArrayList<>();
  private final Map<String, TrackedFile> closedByPath = new HashMap<>();

  /**
   * @param quietPeriod after which a copy whose original is still there is a file of its own
   */
  PendingCopies(Collection<Visit> known, Duration quietPeriod) {
    this.quietPeriod = quietPeriod;
    for (Visit visit : known) {
      TrackedFile file = Objects.requireNonNull(visit.file());
      if (file.input != null) {
        open.add(file);
      } else if (visit.reason() != Reason.DEPARTED && file.handed.checkedBytes() > 0) {
        closedByPath.put(file.path.toString(), file);
      }
    }
  }

  boolean includes(Visit visit) {
    Path path = TrackedFile.absolute(visit.path());
    Set<TrackedFile> originals = originalsOf(path);
    if (originals.isEmpty()) {
      return false;
    }
    Head copy = Head.of(path);
    boolean isRecent = visit.version().changed().plus(quietPeriod).isAfter(Instant.now());
    for (TrackedFile original : originals) {
      Head present = Head.of(original.path);
      if ((isRecent && present.startsWith(copy)) || hasJustGone(original, present, copy)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the original has left its place, and a later look may find this to be its copy. */
  private static boolean hasJustGone(TrackedFile original, Head present, Head copy) {
    Head read = original.head;
    return read == null
        ? !Copies.continues(original.path, original.handed)
        : !present.startsWith(read) && (read.startsWith(copy) || copy.startsWith(read));
  }

  /** Closed files may be many, so of those only one whose whole name is extended counts. */
  private Set<TrackedFile> originalsOf(Path copy) {
    Set<TrackedFile> originals = new HashSet<>();
    for (TrackedFile file : open) {
      if (file.names().anyMatch(log -> isNamedAfter(copy, log))) {
        originals.add(file);
      }
    }
    String text = copy.toString();
    for (int end = text.length() - nameOf(copy).length() + 1; end < text.length(); end++) {
      if (RotatedNames.isSeparator(text.charAt(end))) {
        TrackedFile file = closedByPath.get(text.substring(0, end));
        if (file != null) {
          originals.add(file);
        }
      }
    }
    return originals;
  }

  private static boolean isNamedAfter(Path copy, Path log) {
    return RotatedNames.mayBeCopy(nameOf(copy), nameOf(log))
        && Objects.equals(copy.getParent(), log.getParent());
  }
}
