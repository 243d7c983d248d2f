package dev.weir.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Frames the rows below an input's header. To resume, it reads the earlier rows and drops them. */
final class CsvFramer implements Framing.Framer {
  private static final ByteBuffer END_MARK = ByteBuffer.wrap(new byte[] {'\\', '.'});

  private final InputWindow window;
  private final CsvFormat format;
  private final LongPredicate shouldWarn;
  private long firstOffset;
  private @Nullable CsvHeader header;
  private @Nullable RecordSplitter splitter;

  /** {@code shouldWarn} is given the header's line, if titles are skipped without header_line. */
  CsvFramer(InputWindow window, long resumeOffset, CsvFormat format, LongPredicate shouldWarn) {
    this.shouldWarn = shouldWarn;
    this.window = window;
    this.firstOffset = resumeOffset;
    this.format = format;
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
    long line = found.lineBelowTitles();
    if (line > 0 && shouldWarn.test(line)) {
      String warning =
          "Line "
              + line
              + " is taken as the header, and the lines above it are passed over."
              + " Set header_line to confirm or correct this.";
      System.getLogger("dev.weir").log(System.Logger.Level.WARNING, warning);
    }
    window.rewind();
    header = found.header();
    firstOffset = Math.max(firstOffset, found.firstRowOffset());
    splitter = new RecordSplitter(window, found.header().delimiter(), format);
    return splitter;
  }

  /** Empty rows are skipped. keep_empty_rows keeps a blank line only if there is one column. */
  private boolean isSkipped(Frame frame) {
    CsvHeader known = requireNonNull(header);
    CsvSettings settings = format.settings();
    if (settings.backslashEscapes()) {
      // In an export, skip only PostgreSQL's end mark, and a blank line among several columns.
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
