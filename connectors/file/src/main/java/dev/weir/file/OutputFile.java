package dev.weir.file;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat.Layout;
import dev.weir.toolkit.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;

/** A file that this run has created. It ends with the format's closing after every block. */
final class OutputFile implements Closeable {
  private static final int HEAD_BYTES = 512;

  final Path path;
  private final Layout layout;
  private final FileChannel channel;
  private final long createdNanos = System.nanoTime();
  private byte[] head = {};
  private long size;

  /** Fails if the name is taken. */
  OutputFile(Path path, Layout layout) throws IOException {
    this.path = path;
    this.layout = layout;
    this.channel = Disk.createFile(path);
  }

  long size() {
    return size;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - createdNanos);
  }

  /** False if someone has deleted, replaced or truncated the file. Appending would lose data. */
  boolean isUntouched() {
    return path.toFile().length() == size;
  }

  /** Overwrites the closing with the block and a new closing, and returns once that is durable. */
  void append(byte[] block, AppendJournal journal) throws IOException {
    byte[] closing = layout.closing();
    byte[] lead = size == 0 ? layout.opening() : layout.separator();
    long start = size == 0 ? 0 : size - closing.length;
    long end = start + lead.length + block.length + closing.length;
    if (size == 0) {
      OutputBuffer first = new OutputBuffer();
      first.write(lead);
      first.write(block, 0, Math.min(block.length, HEAD_BYTES));
      head = first.toByteArray();
    }
    journal.begin(new AppendJournal.Entry(path, head, start, end, closing));
    OutputStream out = Channels.newOutputStream(channel.position(start));
    out.write(lead);
    out.write(block);
    out.write(closing);
    channel.force(false);
    size = end;
    journal.end();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
