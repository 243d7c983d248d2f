package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat.Layout;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Appends blocks to the newest file of this run. No file is written again after a failure. */
final class RollingWriter extends StreamWriter {
  private final FileSinkSettings settings;
  private final FileSeries series;
  private final AppendJournal journal;

  // Volatile, so that close need not wait for a write that is stuck.
  private volatile @Nullable OutputFile current;
  private long totalBytes;

  RollingWriter(
      FileSinkSettings settings, FileSeries series, Layout layout, AppendJournal journal) {
    super(layout);
    this.settings = settings;
    this.series = series;
    this.journal = journal;
  }

  @Override
  public String name() {
    return "file";
  }

  @Override
  void append(byte[] block) {
    try {
      appendTo(fileFor(block), block);
    } catch (IOException e) {
      throw abandonFile(Disk.writeFailure(series.directory(), block.length, e));
    }
  }

  private void appendTo(OutputFile file, byte[] block) throws IOException {
    long before = file.size();
    try {
      file.append(block, journal);
    } catch (WeirException ofJournal) {
      throw abandonFile(ofJournal);
    }
    totalBytes += file.size() - before;
  }

  private OutputFile fileFor(byte[] block) throws IOException {
    OutputFile file = current;
    long growth = (long) layout.separator().length + block.length;
    if (file != null && takes(file, growth)) {
      if (growth > settings.maxTotalSize() - totalBytes) {
        requireRoom(growth);
      }
      return file;
    }
    close();
    requireRoom((long) layout.opening().length + block.length + layout.closing().length);
    return startFile();
  }

  private boolean takes(OutputFile file, long growth) {
    Duration maxAge = settings.maxFileAge();
    return growth <= settings.rollSize() - file.size()
        && (maxAge == null || file.age().compareTo(maxAge) < 0)
        && file.isUntouched();
  }

  /** Counts afresh, because other runs add files and people remove them. */
  private void requireRoom(long bytes) throws IOException {
    totalBytes = series.totalBytes();
    if (bytes > settings.maxTotalSize() - totalBytes) {
      throw Errors.CAPACITY_EXHAUSTED
          .because("the files would take more than " + settings.maxTotalSize() + " bytes")
          .with(ErrorField.SETTING, "max_total_size")
          .with(ErrorField.FILE, series.directory());
    }
  }

  private OutputFile startFile() throws IOException {
    Disk.createDirectories(series.directory());
    OutputFile file = createNext();
    current = file;
    Disk.syncDirectory(series.directory());
    return file;
  }

  private OutputFile createNext() throws IOException {
    while (true) {
      try {
        return new OutputFile(series.next(Instant.now()), layout);
      } catch (FileAlreadyExistsException _) {
        // Another writer took the name, so the next one is later.
      }
    }
  }

  /** Takes back the part of a block that was written, if the disk allows. Returns the failure. */
  private WeirException abandonFile(WeirException failure) {
    OutputFile file = current;
    close();
    try {
      journal.undoTornAppend();
      if (file != null && file.size() == 0) {
        Files.deleteIfExists(file.path());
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
