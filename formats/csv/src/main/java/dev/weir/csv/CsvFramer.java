package dev.weir.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Frames the rows below an input's header. To resume, it reads the earlier rows and drops them. */
final class CsvFramer implements Framing.Framer {
  private static final ByteBuffer END_MARK =
      ByteBuffer.wrap(new byte[] {Backslashes.BACKSLASH, '.'});

  private final InputWindow window;
  private final CsvFormat format;
  private final LongConsumer onTitles;
  private long firstOffset;
  private @Nullable CsvHeader header;
  private @Nullable RecordSplitter splitter;

  /**
   * @param onTitles receives the header's line number if rows above it are skipped without
   *     header_line
   */
  CsvFramer(InputWindow window, long resumeOffset, CsvFormat format, LongConsumer onTitles) {
    this.onTitles = onTitles;
    this.window = window;
    this.firstOffset = resumeOffset;
    this.format = format;
  }

  static void warnOfTitles(long headerLine) {
    System.getLogger("dev.weir")
        .log(
            System.Logger.Level.WARNING,
            "Line "
                + headerLine
                + " is taken as the header, and the lines above it are passed over."
                + " Set header_line to confirm or correct this.");
  }

  @Override
  public @Nullable Frame next() throws IOException {
    RecordSplitter records = splitter == null ? start() : splitter;
    Frame frame;
    do {
      frame = records.next(header);
    } while (frame != null && (frame.offset() < firstOffset || isSkipped(frame)));
    return frame;
  }

  @Override
  public long offset() {
    return splitter == null ? firstOffset : window.offset();
  }

  private RecordSplitter start() throws IOException {
    window.mark();
    HeaderSearch.Result found = HeaderSearch.find(window, format);
    if (found.lineBelowTitles() > 0) {
      onTitles.accept(found.lineBelowTitles());
    }
    window.rewind();
    header = found.header();
    firstOffset = Math.max(firstOffset, found.firstRowOffset());
    splitter = new RecordSplitter(window, found.header().delimiter(), format);
    return splitter;
  }

  /**
   * Empty rows are skipped unless keep_empty_rows is set, which keeps a blank line only if there is
   * one column.
   */
  private boolean isSkipped(Frame frame) {
    CsvHeader known = requireNonNull(header);
    CsvSettings settings = format.settings();
    if (settings.backslashEscapes()) {
      // In a database export, skip only PostgreSQL's end mark, and a blank line if there are
      // several columns.
      return frame.bytes().hasRemaining()
          ? frame.bytes().equals(END_MARK)
          : known.names().size() > 1;
    }
    boolean hasAllCells = known.names().size() == 1;
    for (byte found : frame.bytes().array()) {
      if (found == known.delimiter()) {
        hasAllCells = true;
      } else if (!Delimiters.isPadding(found, known.delimiter())) {
        return false;
      }
    }
    return frame.defect() == null && !(hasAllCells && settings.keepEmptyRows());
  }
}
