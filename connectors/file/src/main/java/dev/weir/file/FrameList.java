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
  private static final int MAX_PACKED_BYTES = 256;

  private final Lane lane;

  /** By index, the frames that are not packed: large ones, and those that differ from the first. */
  private final Map<Integer, Frame> unpacked = new HashMap<>();

  private @Nullable Preamble preamble;
  private byte[] bytes;
  private int[] starts;
  private long[] offsets;
  private long[] lines;
  private int size;

  FrameList(Lane lane) {
    this(lane, 0, 0);
  }

  private FrameList(Lane lane, int frames, int packedBytes) {
    this.lane = lane;
    bytes = new byte[packedBytes];
    starts = new int[frames + 1];
    offsets = new long[frames];
    lines = new long[frames];
  }

  /** An empty list with a little more room than this one has used. */
  FrameList successor() {
    return new FrameList(lane, size + size / 16, starts[size] + starts[size] / 16);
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

  /** Gives up the spare room, if there is much. Nothing may be appended afterwards. */
  List<Payload> sealed() {
    if (starts[size] < bytes.length - bytes.length / 8 || size < offsets.length / 2) {
      bytes = Arrays.copyOf(bytes, starts[size]);
      resize(size);
    }
    return this;
  }

  private void resize(int frames) {
    starts = Arrays.copyOf(starts, frames + 1);
    offsets = Arrays.copyOf(offsets, frames);
    lines = Arrays.copyOf(lines, frames);
  }

  @Override
  public Payload get(int index) {
    boolean isEmpty = starts[Objects.checkIndex(index, size)] == starts[index + 1];
    Frame frame = isEmpty ? unpacked.get(index) : null;
    return frame == null ? new Packed(index) : payloadOf(lane, frame);
  }

  @Override
  public int size() {
    return size;
  }

  private final class Packed implements Payload {
    private final int index;

    Packed(int index) {
      this.index = index;
    }

    @Override
    public Lane lane() {
      return lane;
    }

    @Override
    public String file() {
      return lane.stream();
    }

    @Override
    public long offset() {
      return offsets[index];
    }

    @Override
    public long line() {
      return lines[index];
    }

    @Override
    public ByteBuffer value() {
      return ByteBuffer.wrap(bytes, starts[index], starts[index + 1] - starts[index]);
    }

    @Override
    public @Nullable Preamble preamble() {
      return preamble;
    }
  }
}
