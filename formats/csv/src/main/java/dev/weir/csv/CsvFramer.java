package dev.weir.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Gives the rows below an input's header. To resume, it cuts the earlier rows again. */
final class CsvFramer implements Framing.Framer {
  private static final ByteBuffer END_MARK =
      ByteBuffer.wrap(new byte[] {Backslashes.BACKSLASH, '.'});

  private final Window window;
  private final CsvFormat format;
  private final LongConsumer onTitles;
  private long firstOffset;
  private @Nullable Header header;
  private @Nullable RecordCutter cutter;

  /**
   * @param onTitles takes the header's line, if rows above it are passed over unasked
   */
  CsvFramer(Window window, long resumeOffset, CsvFormat format, LongConsumer onTitles) {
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
    RecordCutter records = cutter == null ? start() : cutter;
    Frame frame;
    do {
      frame = records.next(header);
    } while (frame != null && (frame.offset() < firstOffset || isPassedOver(frame)));
    return frame;
  }

  @Override
  public long offset() {
    return cutter == null ? firstOffset : window.offset();
  }

  private RecordCutter start() throws IOException {
    HeaderSearch.Result found = new HeaderSearch(window, format).run();
    if (found.lineBelowTitles() > 0) {
      onTitles.accept(found.lineBelowTitles());
    }
    window.rewind();
    header = found.header();
    firstOffset = Math.max(firstOffset, found.firstRowOffset());
    cutter = new RecordCutter(window, found.header().delimiter(), format);
    return cutter;
  }

  /** Whether it is an empty row. A blank line is a row of cells only if there is one column. */
  private boolean isPassedOver(Frame frame) {
    Header known = requireNonNull(header);
    CsvSettings settings = format.settings();
    if (settings.backslashEscapes()) {
      // In an export only a blank line among several columns, or PostgreSQL's end mark, is no row.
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
