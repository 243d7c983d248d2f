package dev.weir.file;

import static dev.weir.file.FilePaths.folderOf;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.file.InputFile.PendingCommit;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Moves delivered files, each atomically, to the same relative path under another folder. */
final class FileMover {
  private final Path from;
  private final Path to;

  /** Validates the destination without creating it. */
  FileMover(FilePattern pattern, Path destination) {
    this.from = FilePaths.absolute(pattern.folder());
    this.to = FilePaths.absolute(destination);
    try {
      Path existing = Disk.nearestExisting(to);
      Path realFrom = from.toRealPath();
      Path realTo = existing.toRealPath().resolve(existing.relativize(to));
      boolean nested = realTo.startsWith(realFrom) || realFrom.startsWith(realTo);
      Settings.require(Files.isDirectory(existing), "move_to", "must be a folder");
      Settings.require(
          pattern.matchesAtAnyDepth() ? !nested : !realTo.equals(realFrom),
          "move_to",
          "must be a folder from which path does not read the files again");
      Settings.require(
          Files.getFileStore(existing).equals(Files.getFileStore(from)),
          "move_to",
          "must be on the same file system as the files, so that a move is atomic");
    } catch (IOException e) {
      throw Disk.readFailure(to, e);
    }
  }

  /** Moves the files that are unchanged, and returns them once that is durable. */
  List<TrackedFile> moveAll(List<PendingCommit> wholeFiles) {
    List<TrackedFile> moved = new ArrayList<>();
    Set<Path> folders = new LinkedHashSet<>();
    Path path = to;
    try {
      for (PendingCommit commit : wholeFiles) {
        path = commit.file().path;
        FileVersion read = requireNonNull(commit.wholeVersion());
        if (ListedFile.stat(path).filter(now -> now.version().isSameAs(read)).isPresent()) {
          folders.add(folderOf(move(path)));
          folders.add(folderOf(path));
          moved.add(commit.file());
        }
      }
      for (Path folder : folders) {
        Disk.syncDirectory(folder);
      }
    } catch (IOException e) {
      throw Disk.writeFailure(path, 0, e);
    }
    return moved;
  }

  private Path move(Path file) throws IOException {
    Path target = reserve(to.resolve(from.relativize(file)));
    try {
      return Files.move(file, target, ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(target);
      throw e;
    }
  }

  /** A rename overwrites its target, so this reserves a free name with an empty file. */
  private static Path reserve(Path wanted) throws IOException {
    Disk.createDirectories(folderOf(wanted));
    // A URI keeps every byte of a name, whatever the platform's encoding.
    String name = wanted.toUri().toString().replaceFirst("/$", "");
    int dot = name.indexOf('.', name.lastIndexOf('/') + 2);
    int stem = dot < 0 ? name.length() : dot;
    Path candidate = wanted;
    for (int number = 2; ; number++) {
      try {
        return Files.createFile(candidate);
      } catch (FileAlreadyExistsException _) {
        candidate =
            Path.of(URI.create(name.substring(0, stem) + "-" + number + name.substring(stem)));
      }
    }
  }
}
