package dev.weir.file;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Framing.Framer;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the frames of one stream into batches. */
final class FrameBatcher {
  private static final long MAX_BATCH_BYTES = 256 << 10;

  /** What a payload takes besides its bytes. */
  private static final int PAYLOAD_OVERHEAD = 144;

  /** A large payload counts with the copies that are made of it, so that few are under way. */
  private static final long LARGE_FACTOR = 4;

  private final Lane lane;
  private final long batchBytes;
  private List<Payload> payloads = new ArrayList<>();
  private long retainedBytes;
  private long nextOffset;

  // The newest frame: one that has been read, or else the one that an earlier reading ended with.
  private long newestOffset;
  private int newestLength;

  /**
   * @param newestOffset with {@code newestLength}, a frame that is delivered already
   * @param nextOffset what the lane's offsets have reached, so that they never go back
   */
  FrameBatcher(Lane lane, long budgetBytes, long newestOffset, int newestLength, long nextOffset) {
    this.lane = lane;
    this.batchBytes = Math.clamp(budgetBytes / 16, 1, MAX_BATCH_BYTES);
    this.newestOffset = newestOffset;
    this.newestLength = newestLength;
    this.nextOffset = nextOffset;
  }

  /**
   * Reads to the end of the stream, and leaves the last batch to be taken.
   *
   * @param flush takes a batch: each full one, and the sound frames before a failure
   */
  void batchAll(Framer framer, Turns.Work flush) throws IOException {
    try {
      for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
        add(frame);
        nextOffset = Math.max(nextOffset, Math.max(framer.offset(), frame.offset() + 1));
        if (retainedBytes >= batchBytes) {
          flush.run();
        }
      }
      nextOffset = Math.max(nextOffset, framer.offset());
    } catch (IOException | WeirException e) {
      if (hasPayloads()) {
        flush.run();
      }
      throw e;
    }
  }

  private void add(Frame frame) {
    int length = frame.bytes().remaining();
    if (frame.offset() != newestOffset || length != newestLength) {
      newestOffset = frame.offset();
      newestLength = length;
      payloads.add(new FramePayload(lane, frame));
      retainedBytes +=
          (length > LineFraming.USUAL_LIMIT ? LARGE_FACTOR : 1L) * length + PAYLOAD_OVERHEAD;
    }
  }

  boolean hasPayloads() {
    return !payloads.isEmpty();
  }

  /** May be called from within the framer's read of its stream. */
  PolledBatch take() {
    PolledBatch batch = new PolledBatch(lane, payloads, nextOffset, retainedBytes);
    payloads = new ArrayList<>(payloads.size());
    retainedBytes = 0;
    return batch;
  }

  long newestOffset() {
    return newestOffset;
  }

  int newestLength() {
    return newestLength;
  }

  /** A frame in its lane. */
  record FramePayload(Lane lane, Frame frame) implements Payload {
    @Override
    public long offset() {
      return frame.offset();
    }

    @Override
    public long line() {
      return frame.line();
    }

    @Override
    public String file() {
      return lane.stream();
    }

    @Override
    public ByteBuffer value() {
      return frame.bytes();
    }

    @Override
    public @Nullable Preamble preamble() {
      return frame.preamble();
    }

    @Override
    public @Nullable WeirException defect() {
      return frame.defect();
    }
  }
}
