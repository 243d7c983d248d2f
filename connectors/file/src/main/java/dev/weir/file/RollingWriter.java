package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends blocks to the newest file of this run. No file is written again after a failure. */
final class RollingWriter implements SinkConnection<EncodedBlock>, Replica<EncodedBlock> {
  private record OpenFile(Path path, FileChannel channel) {}

  private final FileSinkSettings settings;
  private final FileSeries series;
  private final EncodedTable table;

  // Volatile, so that close need not wait for a write that is stuck.
  private volatile @Nullable OpenFile current;
  private long fileBytes;
  private long totalBytes;

  RollingWriter(FileSinkSettings settings, FileSeries series, EncodedTable table) {
    this.settings = settings;
    this.series = series;
    this.table = table;
  }

  @Override
  public Table<EncodedBlock> describe() {
    return table;
  }

  @Override
  public List<List<Replica<EncodedBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public String name() {
    return "file";
  }

  @Override
  public synchronized WriteResult write(EncodedBlock block, String token) {
    byte[] rows = block.joined(new byte[0]);
    long bytes = rows.length;
    try {
      append(fileFor(bytes).channel(), rows);
    } catch (IOException e) {
      WeirException failure = Disk.writeFailure(settings.directory(), bytes, e);
      abandonFile(failure);
      throw failure;
    }
    fileBytes += bytes;
    totalBytes += bytes;
    return WriteResult.WRITTEN;
  }

  private OpenFile fileFor(long bytes) throws IOException {
    OpenFile file = current;
    // What is appended to a file that someone has deleted would be lost.
    if (file != null
        && (bytes > settings.maxFileSize() - fileBytes || !Files.exists(file.path()))) {
      close();
      file = null;
    }
    if (file == null || bytes > settings.maxTotalSize() - totalBytes) {
      requireRoom(bytes);
    }
    return file == null ? startFile() : file;
  }

  /** Counts afresh, because other runs add files and people remove them. */
  private void requireRoom(long bytes) throws IOException {
    totalBytes = series.totalBytes();
    if (bytes > settings.maxTotalSize() - totalBytes) {
      throw Errors.CAPACITY_EXHAUSTED
          .because("the files would take more than " + settings.maxTotalSize() + " bytes")
          .with(ErrorField.SETTING, "max_total_size")
          .with(ErrorField.FILE, settings.directory());
    }
  }

  private OpenFile startFile() throws IOException {
    Disk.createDirectories(settings.directory());
    OpenFile file = createNext();
    current = file;
    fileBytes = 0;
    Disk.syncDirectory(settings.directory());
    return file;
  }

  private OpenFile createNext() throws IOException {
    while (true) {
      Path path = series.next(Instant.now());
      try {
        return new OpenFile(path, Disk.createFile(path));
      } catch (FileAlreadyExistsException _) {
        // Another writer took the name, so the next one is later.
      }
    }
  }

  private static void append(FileChannel channel, byte[] rows) throws IOException {
    Channels.newOutputStream(channel).write(rows);
    channel.force(false);
  }

  /** Takes back the part of a block that was written, if the disk allows. */
  private void abandonFile(WeirException failure) {
    OpenFile file = current;
    try {
      if (file != null && fileBytes == 0) {
        Files.deleteIfExists(file.path());
      } else if (file != null) {
        file.channel().truncate(fileBytes);
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    close();
  }

  @Override
  public void close() {
    OpenFile file = current;
    current = null;
    if (file != null) {
      Disk.release(file.channel());
    }
  }
}
