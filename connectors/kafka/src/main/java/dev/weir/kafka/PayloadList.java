package dev.weir.kafka;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The payloads of one batch, as a few flat arrays. A batch lives until the sink acknowledges it,
 * and every garbage collection in that time would have to copy one object per record. Immutable.
 */
final class PayloadList extends AbstractList<Payload> implements RandomAccess {
  private static final int NULL_LENGTH = -1;
  private static final int BYTES_PER_LIST = 256;
  private static final int BYTES_PER_RECORD = 2 * Long.BYTES + 4 * Integer.BYTES;
  private static final int BYTES_PER_HEADER = 160;

  private final Lane lane;
  private final byte[] bytes;
  private final long[] offsets;
  private final long[] timestamps;

  /** For each record: its key's start and length in {@link #bytes}, and then its value's. */
  private final int[] spans;

  /** Null until a record has headers. */
  private Header @Nullable [] @Nullable [] headers;

  private long overheadBytes;
  private int copiedBytes;

  /**
   * @param bytes the response of which all keys, values and headers are slices or, with {@code
   *     copy}, an empty array of the size of all keys and values
   */
  PayloadList(
      Lane lane, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, byte[] bytes, boolean copy) {
    this.lane = lane;
    this.bytes = bytes;
    int size = records.size();
    offsets = new long[size];
    timestamps = new long[size];
    spans = new int[4 * size];
    overheadBytes = BYTES_PER_LIST + (long) BYTES_PER_RECORD * size;
    for (int i = 0; i < size; i++) {
      ConsumerRecord<ByteBuffer, ByteBuffer> record = records.get(i);
      offsets[i] = record.offset();
      timestamps[i] = record.timestamp();
      place(4 * i, record.key(), copy);
      place(4 * i + 2, record.value(), copy);
      Header[] own = record.headers().toArray();
      if (own.length > 0) {
        keepHeaders(i, own, copy);
      }
    }
  }

  /** The memory that this holds apart from the array of keys and values. */
  long overheadBytes() {
    return overheadBytes;
  }

  @Override
  public Payload get(int index) {
    return new View(Objects.checkIndex(index, offsets.length));
  }

  @Override
  public int size() {
    return offsets.length;
  }

  private void place(int span, @Nullable ByteBuffer slice, boolean copy) {
    if (slice == null) {
      spans[span + 1] = NULL_LENGTH;
      return;
    }
    int start = slice.arrayOffset() + slice.position();
    int length = slice.remaining();
    if (copy) {
      System.arraycopy(slice.array(), start, bytes, copiedBytes, length);
      start = copiedBytes;
      copiedBytes += length;
    }
    spans[span] = start;
    spans[span + 1] = length;
  }

  private void keepHeaders(int index, Header[] own, boolean copy) {
    if (headers == null) {
      headers = new Header[offsets.length][];
    }
    headers[index] = own;
    overheadBytes += (long) BYTES_PER_HEADER * own.length;
    for (int i = 0; copy && i < own.length; i++) {
      // A header holds slices of the response until it is first read, so reading it frees them.
      byte[] value = own[i].value();
      overheadBytes += own[i].key().length() + (value == null ? 0L : value.length);
    }
  }

  private final class View implements Payload {
    private final int index;

    View(int index) {
      this.index = index;
    }

    @Override
    public Lane lane() {
      return lane;
    }

    @Override
    public long offset() {
      return offsets[index];
    }

    @Override
    public @Nullable ByteBuffer value() {
      int length = spans[4 * index + 3];
      return length == NULL_LENGTH ? null : ByteBuffer.wrap(bytes, spans[4 * index + 2], length);
    }

    @Override
    public byte @Nullable [] key() {
      int start = spans[4 * index];
      int length = spans[4 * index + 1];
      return length == NULL_LENGTH ? null : Arrays.copyOfRange(bytes, start, start + length);
    }

    @Override
    public @Nullable Instant timestamp() {
      long millis = timestamps[index];
      return millis == ConsumerRecord.NO_TIMESTAMP ? null : Instant.ofEpochMilli(millis);
    }

    @Override
    public List<Meta.Header> headers() {
      var own = headers == null ? null : headers[index];
      if (own == null) {
        return List.of();
      }
      // Sinks read headers on other threads, and older clients decode them lazily without a lock.
      synchronized (own) {
        return Arrays.stream(own).map(each -> new Meta.Header(each.key(), each.value())).toList();
      }
    }

    @Override
    public byte @Nullable [] header(String name) {
      var own = headers == null ? null : headers[index];
      if (own == null) {
        return null;
      }
      synchronized (own) {
        for (int i = own.length - 1; i >= 0; i--) {
          if (own[i].key().equals(name)) {
            return own[i].value();
          }
        }
        return null;
      }
    }
  }
}
