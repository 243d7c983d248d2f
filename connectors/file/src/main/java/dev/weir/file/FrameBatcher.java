package dev.weir.file;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Framing.Framer;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.toolkit.source.FramedPayload;
import dev.weir.toolkit.source.ReadAhead;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gathers the frames of one stream into batches. */
final class FrameBatcher {
  private final Lane lane;
  private final long batchBytes;
  private List<Payload> payloads = new ArrayList<>();
  private long retainedBytes;
  private long nextOffset;

  // The last frame read, by this run or an earlier one. It is skipped if it comes again unchanged.
  private long newestOffset;
  private int newestLength;

  /**
   * @param newestOffset with {@code newestLength}, identifies a frame that is already delivered
   * @param nextOffset the lane's highest offset so far, since its offsets must never go back
   */
  FrameBatcher(Lane lane, long budgetBytes, long newestOffset, int newestLength, long nextOffset) {
    this.lane = lane;
    this.batchBytes = ReadAhead.batchBytes(budgetBytes);
    this.newestOffset = newestOffset;
    this.newestLength = newestLength;
    this.nextOffset = nextOffset;
  }

  /**
   * Reads to the end of the stream. The caller then takes the last batch.
   *
   * @param flush is called to {@link #take} each full batch, and the frames that precede a failure
   */
  void batchAll(Framer framer, Coroutine.Work flush) throws IOException {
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
      if (!payloads.isEmpty()) {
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
      payloads.add(new FilePayload(lane, frame));
      retainedBytes += ReadAhead.retainedBytes(length);
    }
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

  /** A frame of a file, whose path is its lane's stream. */
  record FilePayload(Lane lane, Frame frame) implements FramedPayload {
    @Override
    public String file() {
      return lane.stream();
    }
  }
}
