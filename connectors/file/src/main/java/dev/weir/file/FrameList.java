package dev.weir.file;

import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.source.FramedPayload;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The payloads of one batch, as a few flat arrays. A batch lives until the sink acknowledges it,
 * and every garbage collection in that time would have to copy several objects for each frame.
 */
final class FrameList extends AbstractList<Payload> implements RandomAccess {
  private static final int MAX_PACKED_BYTES = 2 << 10;

  private final Lane lane;

  /** By index, the frames that are not packed: large ones, and those that differ from the first. */
  private final Map<Integer, Frame> unpacked = new HashMap<>();

  private @Nullable Preamble preamble;
  private byte[] bytes = {};
  private int[] starts = {0};
  private long[] offsets = {};
  private long[] lines = {};
  private int size;

  FrameList(Lane lane) {
    this.lane = lane;
  }

  static Payload payloadOf(Lane lane, Frame frame) {
    return new FramedPayload(lane, frame, lane.stream(), null, null, List.of());
  }

  @SuppressWarnings("ReferenceEquality") // The frames of a file share one preamble.
  void append(Frame frame) {
    if (size == 0) {
      preamble = frame.preamble();
    }
    if (size == offsets.length) {
      resize(2 * size + 16);
    }
    ByteBuffer value = frame.bytes();
    int start = starts[size];
    int length = value.remaining();
    if (length > MAX_PACKED_BYTES || frame.defect() != null || frame.preamble() != preamble) {
      unpacked.put(size, frame);
      length = 0;
    } else if (length > bytes.length - start) {
      bytes = Arrays.copyOf(bytes, 2 * (start + length));
    }
    value.get(value.position(), bytes, start, length);
    offsets[size] = frame.offset();
    lines[size] = frame.line();
    starts[++size] = start + length;
  }

  /** Gives up the spare room. Nothing may be appended afterwards. */
  List<Payload> sealed() {
    bytes = Arrays.copyOf(bytes, starts[size]);
    resize(size);
    return this;
  }

  private void resize(int frames) {
    starts = Arrays.copyOf(starts, frames + 1);
    offsets = Arrays.copyOf(offsets, frames);
    lines = Arrays.copyOf(lines, frames);
  }

  @Override
  public Payload get(int index) {
    int start = starts[Objects.checkIndex(index, size)];
    int length = starts[index + 1] - start;
    Frame frame = length == 0 ? unpacked.get(index) : null;
    if (frame == null) {
      ByteBuffer value = ByteBuffer.wrap(bytes, start, length);
      frame = new Frame(value, offsets[index], lines[index], preamble, null);
    }
    return payloadOf(lane, frame);
  }

  @Override
  public int size() {
    return size;
  }
}
