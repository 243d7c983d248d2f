package dev.weir.file;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Framing.Framer;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file being read. If a file of its name has been read before, it resumes only if it still
 * starts with every byte that was read then; otherwise it is a new file.
 */
final class InputFile {
  /** What a payload takes besides its bytes. */
  private static final int PAYLOAD_OVERHEAD = 136;

  /** How much is compared in one step, so that a large file does not hold up a stop. */
  private static final int COMPARED_PER_STEP = 1 << 20;

  private final Path path;
  private final FileVersion version;
  private final Framing framing;
  private final CheckedContent content;

  /** What an earlier run read, while the file is being compared with it. */
  private @Nullable Progress earlier;

  private long readUpTo;
  private Lane lane;

  // The newest frame: one that has been read, or else the one that an earlier run ended with.
  private long newestOffset = -1;
  private int newestLength = Progress.NOT_DELIVERED;

  /** Null until the comparison ends, and again once the file has. */
  private @Nullable Framer framer;

  InputFile(Path path, FileVersion version, Framing framing, @Nullable Progress earlier)
      throws IOException {
    this.path = path;
    this.version = version;
    this.framing = framing;
    this.content = new CheckedContent(path);
    this.lane = new Lane(path.toString(), version.identity());
    if (earlier != null && earlier.checkedBytes() <= version.size()) {
      this.earlier = earlier;
    } else {
      this.framer = framing.open(content, 0);
    }
  }

  Path path() {
    return path;
  }

  /** Settled once {@link #findStart()} has returned true. */
  Lane lane() {
    return lane;
  }

  /** Takes one step towards the place to read from, and returns whether it is reached. */
  boolean findStart() throws IOException {
    Progress progress = earlier;
    if (progress == null) {
      return true;
    }
    if (compareMore(progress)) {
      return false;
    }
    earlier = null;
    if (content.checkedBytes() == progress.checkedBytes()
        && content.checksum() == progress.checksum()) {
      lane = new Lane(lane.stream(), progress.identity());
      newestOffset = progress.offset();
      newestLength = progress.deliveredLength();
      content.rewindTo(0);
      framer = framing.open(content, progress.offset());
    } else {
      content.forget();
      framer = framing.open(content, 0);
    }
    return true;
  }

  /** Reads on through what was read before. */
  private boolean compareMore(Progress progress) throws IOException {
    long start = content.checkedBytes();
    byte[] bytes = new byte[(int) Math.min(COMPARED_PER_STEP, progress.checkedBytes() - start)];
    int count = content.readNBytes(bytes, 0, bytes.length);
    return count == COMPARED_PER_STEP;
  }

  /** The next payloads. The last batch of a file may be empty. */
  PolledBatch read(long batchBytes) throws IOException {
    Framer frames = requireNonNull(framer);
    List<FramePayload> payloads = new ArrayList<>();
    long retainedBytes = 0;
    while (retainedBytes < batchBytes) {
      Frame frame = frames.next();
      if (frame == null) {
        close();
        break;
      }
      if (frame.offset() == newestOffset && frame.bytes().remaining() == newestLength) {
        continue;
      }
      newestOffset = frame.offset();
      newestLength = frame.bytes().remaining();
      payloads.add(
          new FramePayload(lane, frame.offset(), frame.line(), frame.bytes(), frame.defect()));
      retainedBytes += frame.bytes().capacity() + PAYLOAD_OVERHEAD;
    }
    readUpTo = frames.offset();
    return new PolledBatch(lane, payloads, readUpTo, retainedBytes);
  }

  boolean endsAt(long offset) {
    return hasEnded() && offset == readUpTo;
  }

  boolean hasEnded() {
    return framer == null && earlier == null;
  }

  /** Also valid after the file is closed. */
  Progress progressAt(long offset) {
    boolean isPastNewest = newestLength != Progress.NOT_DELIVERED && offset > newestOffset;
    return new Progress(
        lane.part(),
        isPastNewest ? newestOffset : offset,
        isPastNewest ? newestLength : Progress.NOT_DELIVERED,
        content.checkedBytes(),
        content.checksum(),
        offset == version.size() ? version.stamp() : "");
  }

  void close() {
    framer = null;
    content.close();
  }

  private record FramePayload(
      Lane lane, long offset, long line, ByteBuffer value, @Nullable WeirException defect)
      implements Payload {}
}
