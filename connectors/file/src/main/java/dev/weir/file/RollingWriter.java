package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat.Layout;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Appends blocks to the newest file of this run. No file is written again after a failure. */
final class RollingWriter implements ByteSink.Writer {
  private final FileSinkSettings settings;
  private final FileSeries series;
  private final AppendJournal journal;

  // Volatile, so that close need not wait for a write that is stuck.
  private volatile @Nullable OutputFile current;
  private long totalBytes;

  RollingWriter(FileSinkSettings settings, FileSeries series, AppendJournal journal) {
    this.settings = settings;
    this.series = series;
    this.journal = journal;
  }

  @Override
  public String name() {
    return "file";
  }

  @Override
  public boolean rejectsRows() {
    return false;
  }

  @Override
  public WriteResult write(EncodedBlock rows, String token) {
    byte[] block = rows.toStreamBlock();
    try {
      appendTo(fileFor(block, rows.layout()), block);
      return WriteResult.WRITTEN;
    } catch (IOException e) {
      throw abandonFile(Disk.writeFailure(series.directory(), block.length, e));
    }
  }

  private void appendTo(OutputFile file, byte[] block) throws IOException {
    long before = file.size();
    try {
      file.append(block, journal);
    } catch (WeirException journalFailure) {
      throw abandonFile(journalFailure);
    }
    totalBytes += file.size() - before;
  }

  private OutputFile fileFor(byte[] block, Layout layout) throws IOException {
    OutputFile file = current;
    long growth = (long) layout.separator().length + block.length;
    if (file != null && canAppend(file, growth)) {
      if (growth > settings.maxTotalSize() - totalBytes) {
        requireRoom(growth);
      }
      return file;
    }
    close();
    requireRoom((long) layout.opening().length + block.length + layout.closing().length);
    return startFile(layout);
  }

  private boolean canAppend(OutputFile file, long growth) {
    Duration maxAge = settings.maxFileAge();
    return growth <= settings.rollSize() - file.size()
        && (maxAge == null || file.age().compareTo(maxAge) < 0)
        && file.isUntouched();
  }

  /** Measures the files again, because other runs add files and people remove them. */
  private void requireRoom(long bytes) throws IOException {
    totalBytes = series.totalBytes();
    if (bytes > settings.maxTotalSize() - totalBytes) {
      throw Errors.CAPACITY_EXHAUSTED
          .because("the files would take more than " + settings.maxTotalSize() + " bytes")
          .with(ErrorField.SETTING, "max_total_size")
          .with(ErrorField.FILE, series.directory());
    }
  }

  private OutputFile startFile(Layout layout) throws IOException {
    Disk.createDirectories(series.directory());
    while (true) {
      try {
        OutputFile file = new OutputFile(series.next(Instant.now()), layout);
        current = file;
        Disk.syncDirectory(series.directory());
        return file;
      } catch (FileAlreadyExistsException _) {
        // Another writer took the name. The next attempt picks a later one.
      }
    }
  }

  /** Closes the file and undoes the partial append, if the disk allows. Returns the failure. */
  private WeirException abandonFile(WeirException failure) {
    OutputFile file = current;
    close();
    try {
      journal.undoTornAppend();
      if (file != null && file.size() == 0) {
        Files.deleteIfExists(file.path);
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  @Override
  public void close() {
    OutputFile file = current;
    current = null;
    if (file != null) {
      Disk.release(file);
    }
  }
}
