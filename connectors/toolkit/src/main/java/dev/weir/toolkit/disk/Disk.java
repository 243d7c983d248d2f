package dev.weir.toolkit.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Creates files and folders that are private and survive a crash, and gives I/O failures codes. */
public final class Disk {
  /** A file system refuses writes a little before its last byte is taken. */
  private static final long SPARE_BYTES = 1 << 20;

  private Disk() {}

  /** Makes the folders that are missing, for their owner alone. */
  public static void createDirectories(Path directory) throws IOException {
    Path absolute = directory.toAbsolutePath();
    Path existing = nearestExisting(absolute);
    Files.createDirectories(absolute, permissions(absolute, "rwx------"));
    for (Path made = absolute; !made.equals(existing); made = parentOf(made)) {
      syncDirectory(parentOf(made));
    }
  }

  /** Makes a file that does not exist yet, for its owner alone. */
  public static FileChannel createFile(Path file) throws IOException {
    return FileChannel.open(file, Set.of(CREATE_NEW, WRITE), permissions(file, "rw-------"));
  }

  /** Replaces a file's contents atomically, and returns once they are durable. */
  public static void replace(Path file, byte[] contents) {
    Path directory = parentOf(file.toAbsolutePath());
    Path temporary = directory.resolve(file.getFileName() + ".new");
    try {
      createDirectories(directory);
      Files.deleteIfExists(temporary);
      try (FileChannel channel = createFile(temporary)) {
        Channels.newOutputStream(channel).write(contents);
        channel.force(true);
      }
      Files.move(temporary, file, ATOMIC_MOVE);
      syncDirectory(directory);
    } catch (IOException e) {
      throw writeFailure(file, contents.length, e);
    }
  }

  /** Makes the names in a folder durable. Windows cannot open a folder to sync it. */
  public static void syncDirectory(Path directory) throws IOException {
    if (isPosix(directory)) {
      try (FileChannel channel = FileChannel.open(directory, READ)) {
        channel.force(true);
      }
    }
  }

  /** Closes a resource and ignores a failure. Its writes, if any, must be synced or abandoned. */
  public static void release(Closeable resource) {
    try {
      resource.close();
    } catch (IOException _) {
      // Nothing depends on the outcome.
    }
  }

  /** The error for an invalid path, which usually means that the JVM runs in an ASCII locale. */
  public static WeirException invalidName(InvalidPathException cause) {
    String encoding = System.getProperty("sun.jnu.encoding", "UTF-8");
    if (Charset.forName(encoding, UTF_8).newEncoder().canEncode(cause.getInput())) {
      return Errors.CONFIGURATION_INVALID.because("is not a path that this system allows");
    }
    return Errors.CONFIGURATION_INVALID
        .because("has a character that this JVM cannot use in file names, which are in " + encoding)
        .with(ErrorField.REMEDY, "Start Java in a UTF-8 locale, as with LC_ALL=C.UTF-8.");
  }

  public static WeirException readFailure(Path path, IOException cause) {
    return failure(
        cause instanceof NoSuchFileException ? Errors.NOT_FOUND : Errors.READ_FAILED, path, cause);
  }

  /** Java has no exception for a full disk, so this checks the free space to choose the code. */
  public static WeirException writeFailure(Path path, long bytes, IOException cause) {
    boolean full;
    try {
      long space = Files.getFileStore(nearestExisting(path.toAbsolutePath())).getUsableSpace();
      full = space < bytes + SPARE_BYTES;
    } catch (IOException _) {
      full = false;
    }
    return failure(full ? Errors.CAPACITY_EXHAUSTED : Errors.WRITE_FAILED, path, cause);
  }

  private static WeirException failure(ErrorDescriptor descriptor, Path path, IOException cause) {
    // The operating system's message names the fault, and never quotes a file's contents.
    String reason =
        switch (cause) {
          case AccessDeniedException _ -> "permission denied";
          case NotDirectoryException _, FileAlreadyExistsException _ ->
              "a file is where a folder should be";
          case FileSystemException fault -> fault.getReason();
          default -> cause.getMessage();
        };
    return descriptor.causedBy(cause).with(ErrorField.FILE, path).with(ErrorField.REASON, reason);
  }

  public static Path nearestExisting(Path absolute) {
    Path parent = absolute.getParent();
    return parent == null || Files.exists(absolute) ? absolute : nearestExisting(parent);
  }

  private static Path parentOf(Path absolute) {
    return requireNonNull(absolute.getParent());
  }

  private static FileAttribute<?>[] permissions(Path path, String permissions) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
