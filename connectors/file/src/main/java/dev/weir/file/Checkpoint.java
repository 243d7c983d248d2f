package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.file.FileVersion.Inode;
import dev.weir.toolkit.disk.Disk;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * The progress of every file, kept in one file that is replaced as a whole: a signature, a version,
 * the entries, and a checksum of all that. Thread-safe.
 */
final class Checkpoint {
  static final String FILE_NAME = "files.checkpoint";

  private static final String SIGNATURE = "weir file checkpoint";
  private static final int VERSION = 3;
  private static final int VERSION_WITHOUT_TIMES = 2;
  private static final int VERSION_WITHOUT_INODES = 1;

  private final Path file;
  private List<Entry> entries = new ArrayList<>();

  /** The stored fields of a {@link TrackedFile}. After a rotation, two may share a path. */
  record Entry(Path path, FileProgress progress, Path realPath, Instant modified) {}

  private Checkpoint(Path directory) {

    this.file = directory.resolve(FILE_NAME);
  }

  static Checkpoint load(Path directory) {
    Checkpoint checkpoint = new Checkpoint(directory);
    if (!Files.notExists(checkpoint.file)) {
      checkpoint.read();
    }
    return checkpoint;
  }

  static void delete(Path directory) {
    Path file = directory.resolve(FILE_NAME);
    try {
      if (Files.deleteIfExists(file)) {
        Disk.syncDirectory(directory);
      }
    } catch (IOException e) {
      throw Disk.writeFailure(file, 0, e);
    }
  }

  synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  /** Replaces all entries, and returns once that is durable. */
  synchronized void save(List<Entry> all) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      encode(all, new CheckedOutputStream(bytes, new CRC32C()));
      Disk.replace(file, bytes.toByteArray());
    } catch (IOException e) {
      throw Disk.writeFailure(file, bytes.size(), e);
    }
    entries = all;
  }

  private static void encode(List<Entry> entries, CheckedOutputStream checked) throws IOException {
    DataOutputStream out = new DataOutputStream(checked);
    out.writeUTF(SIGNATURE);
    out.writeInt(VERSION);
    out.writeInt(entries.size());
    for (Entry entry : entries) {
      FileProgress progress = entry.progress();
      // A URI keeps every byte of a name, whatever the platform's encoding.
      out.writeUTF(entry.path().toUri().toString());
      out.writeUTF(progress.identity());
      out.writeLong(progress.offset());
      out.writeInt(progress.deliveredLength());
      out.writeLong(progress.checkedBytes());
      out.writeLong(progress.checksum());
      out.writeUTF(progress.stamp());
      out.writeUTF(progress.inode().key());
      out.writeLong(progress.inode().birthNanos());
      out.writeUTF(
          entry.realPath().equals(entry.path()) ? "" : entry.realPath().toUri().toString());
      Instant modified = entry.modified();
      out.writeLong(modified.getEpochSecond());
      out.writeInt(modified.getNano());
    }
    out.writeLong(checked.getChecksum().getValue());
  }

  private synchronized void read() {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
    try {
      decode(new CheckedInputStream(new ByteArrayInputStream(bytes), new CRC32C()));
    } catch (IOException
        | IllegalArgumentException
        | DateTimeException
        | FileSystemNotFoundException _) {
      throw damaged("it is cut short or garbled");
    }
  }

  private void decode(CheckedInputStream checked) throws IOException {
    DataInputStream in = new DataInputStream(checked);
    if (!in.readUTF().equals(SIGNATURE)) {
      throw damaged("it is not a checkpoint");
    }
    int version = in.readInt();
    if (version < VERSION_WITHOUT_INODES || version > VERSION) {
      throw damaged("it has the version " + version + ", and this Weir reads up to " + VERSION);
    }
    for (int left = in.readInt(); left > 0; left--) {
      entries.add(readEntry(in, version));
    }
    if (checked.getChecksum().getValue() != in.readLong() || in.read() >= 0) {
      throw damaged("its checksum is wrong");
    }
  }

  private Entry readEntry(DataInputStream in, int version) throws IOException {
    Path path = Path.of(URI.create(in.readUTF()));
    FileProgress progress =
        new FileProgress(
            in.readUTF(),
            in.readLong(),
            in.readInt(),
            in.readLong(),
            in.readLong(),
            in.readUTF(),
            version == VERSION_WITHOUT_INODES
                ? Inode.UNKNOWN
                : new Inode(in.readUTF(), in.readLong()));
    if (version <= VERSION_WITHOUT_TIMES) {
      Instant saved = Files.getLastModifiedTime(file).toInstant();
      return new Entry(path, progress, FilePaths.real(path), saved);
    }
    String realPath = in.readUTF();
    return new Entry(
        path,
        progress,
        realPath.isEmpty() ? path : Path.of(URI.create(realPath)),
        Instant.ofEpochSecond(in.readLong(), in.readInt()));
  }

  private WeirException damaged(String reason) {
    return Errors.STATE_CORRUPTED.because(reason).with(ErrorField.FILE, file);
  }
}
