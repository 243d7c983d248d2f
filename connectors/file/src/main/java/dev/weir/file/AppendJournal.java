package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.toolkit.disk.Disk;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Records each append while it is in progress, so that a partial append can be undone after a
 * crash: half a row of CSV would read as a whole one. The journal is in the pipeline's state
 * directory, which only one run uses at a time.
 *
 * <p>Undoing uses {@code java.io}, because an interrupt closes an NIO channel.
 */
final class AppendJournal {
  private static final int VERSION = 1;

  private final Path directory;
  private final Path journalFile;

  /**
   * An append of the bytes from {@code start} to {@code end}.
   *
   * @param head the file's first bytes, which distinguish it from another file of the same name
   * @param closing the bytes that the append overwrites at {@code start}, unless the file was empty
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Entry(Path file, byte[] head, long start, long end, byte[] closing) {}

  AppendJournal(Path stateDirectory, FileSeries series) {
    UUID sink = UUID.nameUUIDFromBytes(series.description().getBytes(UTF_8));
    this.directory = stateDirectory;
    this.journalFile = stateDirectory.resolve(sink + ".appending");
  }

  /** A failure names the journal, which may be on another disk than the sink's files. */
  void begin(Entry entry) {
    OutputBuffer bytes = new OutputBuffer();
    DataOutputStream out = new DataOutputStream(bytes);
    try {
      out.writeInt(VERSION);
      out.writeUTF(entry.file.toAbsolutePath().toString());
      writeBytes(entry.head, out);
      out.writeLong(entry.start);
      out.writeLong(entry.end);
      writeBytes(entry.closing, out);
      Disk.createDirectories(directory);
      end();
      try (FileChannel channel = Disk.createFile(journalFile)) {
        Channels.newOutputStream(channel).write(bytes.toByteArray());
        channel.force(false);
      }
    } catch (IOException e) {
      throw Disk.writeFailure(journalFile, entry.head.length, e);
    }
  }

  /** Need not be durable: an entry that survives a crash describes a complete append. */
  void end() throws IOException {
    Files.deleteIfExists(journalFile);
  }

  /** Restores the previous contents of a file whose last append stopped halfway. */
  void undoTornAppend() throws IOException {
    Entry entry = read();
    if (entry != null && isTorn(entry)) {
      undo(entry);
    }
    if (Files.exists(journalFile)) {
      end();
    }
  }

  private static boolean isTorn(Entry entry) throws IOException {
    if (!Files.isRegularFile(entry.file)) {
      return false;
    }
    long size = Files.size(entry.file);
    try (FileInputStream in = new FileInputStream(entry.file.toFile())) {
      byte[] head = in.readNBytes(entry.head.length);
      return size >= entry.start
          && size < entry.end
          && Arrays.equals(head, Arrays.copyOf(entry.head, head.length));
    }
  }

  private static void undo(Entry entry) throws IOException {
    if (entry.start == 0) {
      Files.delete(entry.file);
      return;
    }
    try (RandomAccessFile file = new RandomAccessFile(entry.file.toFile(), "rw")) {
      file.setLength(entry.start);
      file.seek(entry.start);
      file.write(entry.closing);
      file.getFD().sync();
    }
  }

  @Nullable Entry read() throws IOException {
    if (!Files.exists(journalFile)) {
      return null;
    }
    try (DataInputStream in = new DataInputStream(new FileInputStream(journalFile.toFile()))) {
      return in.readInt() != VERSION
          ? null
          : new Entry(
              Path.of(in.readUTF()), readBytes(in), in.readLong(), in.readLong(), readBytes(in));
    } catch (EOFException _) {
      // The crash came while the journal was written, so the append had not begun.
      return null;
    }
  }

  private static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] bytes = in.readNBytes(Math.max(0, length));
    if (bytes.length != length) {
      throw new EOFException();
    }
    return bytes;
  }
}
