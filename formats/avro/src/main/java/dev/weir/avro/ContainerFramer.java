package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Preamble;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Splits a container file into its values. A value's offset is its index in the file. Apache's
 * DataFileStream is not used: it accepts a truncated file, and allocates any block size it is told.
 *
 * <p>Damage to the container itself is thrown, since the next value cannot be found after it.
 */
final class ContainerFramer implements Framing.Framer {
  private static final int MAX_HEADER_BYTES = 8 << 20;

  private static final int KEPT_OF_OVERSIZED_BYTES = 1 << 20;

  private final PushbackInputStream in;
  private final long maxValueBytes;
  private final BinaryDecoder decoder;
  private final long resumeOffset;
  private final AvroCursor block = new AvroCursor();
  private @Nullable Header header;
  private long leftInBlock;
  private long offset;

  /** What a container starts with. */
  record Header(Schema schema, String codec, byte[] sync, Consumer<AvroCursor> skipper)
      implements Preamble {}

  ContainerFramer(InputStream in, long resumeOffset, long maxValueBytes) {
    this.maxValueBytes = maxValueBytes;
    this.in = new PushbackInputStream(in);
    this.decoder = DecoderFactory.get().directBinaryDecoder(this.in, null);
    this.resumeOffset = resumeOffset;
  }

  static boolean startsContainer(ByteBuffer bytes) {
    int length = Math.min(bytes.remaining(), DataFileConstants.MAGIC.length);
    return bytes.slice(bytes.position(), length).equals(ByteBuffer.wrap(DataFileConstants.MAGIC));
  }

  @Override
  public @Nullable Frame next() throws IOException {
    try {
      while (leftInBlock > 0 || !isAtEnd()) {
        if (header == null) {
          header = readHeader();
        } else if (leftInBlock == 0) {
          readBlock(header);
        } else {
          Frame frame = nextValue(header);
          if (frame.offset() >= resumeOffset) {
            return frame;
          }
        }
      }
      return null;
    } catch (EOFException e) {
      throw AvroCursor.malformed("the container is cut short after " + offset + " records");
    } catch (AvroRuntimeException
        | InvalidNumberEncodingException
        | UnsupportedOperationException e) {
      throw Errors.DECODE_FAILED.causedBy(e).with(ErrorField.REASON, "the container is damaged");
    }
  }

  @Override
  public long offset() {
    return Math.max(offset, resumeOffset);
  }

  private boolean isAtEnd() throws IOException {
    int next = in.read();
    if (next >= 0) {
      in.unread(next);
    }
    return next < 0;
  }

  private Header readHeader() throws IOException {
    if (!Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw AvroCursor.malformed("the input is not an Avro container")
          .with(ErrorField.REMEDY, "For single messages, set the format's registry or schema.");
    }
    Map<String, String> meta = new HashMap<>();
    long left = MAX_HEADER_BYTES;
    for (long count = decoder.readMapStart(); count > 0; count = decoder.mapNext()) {
      for (; count > 0; count--) {
        byte[] key = readSized(decoder.readLong(), left);
        byte[] value = readSized(decoder.readLong(), left - key.length);
        left -= key.length + value.length + 64L;
        meta.put(new String(key, UTF_8), new String(value, UTF_8));
      }
    }
    Schema schema;
    try {
      schema = Schemas.parse(Schemas.newParser(), meta.getOrDefault(DataFileConstants.SCHEMA, ""));
    } catch (RuntimeException e) {
      throw Errors.DECODE_FAILED
          .causedBy(e)
          .with(
              ErrorField.REASON, "the container's schema is not valid, or nests over 1,000 levels");
    }
    String codec = meta.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    return new Header(schema, codec, readSync(), Skipper.of(schema));
  }

  private void readBlock(Header start) throws IOException {
    // Release the previous block before reading the next.
    block.reset(ByteBuffer.allocate(0));
    long count = decoder.readLong();
    byte[] stored = readSized(decoder.readLong(), Codecs.MAX_BLOCK_BYTES);
    if (count < 0 || count > Codecs.MAX_BLOCK_BYTES || !Arrays.equals(readSync(), start.sync)) {
      throw AvroCursor.malformed("the container is damaged after " + offset + " records");
    }
    if (offset + count <= resumeOffset) {
      offset += count;
    } else {
      block.reset(ByteBuffer.wrap(Codecs.decompress(start.codec, stored)));
      leftInBlock = count;
    }
  }

  private Frame nextValue(Header start) {
    int from = block.position();
    block.resetLimits();
    start.skipper.accept(block);
    if (--leftInBlock == 0) {
      block.requireEnd();
    }
    int length = block.position() - from;
    WeirException defect = length > maxValueBytes ? oversized() : null;
    int kept = defect == null ? length : Math.min(length, KEPT_OF_OVERSIZED_BYTES);
    return new Frame(ByteBuffer.wrap(block.copyAt(from, kept)), offset++, 0, start, defect);
  }

  private WeirException oversized() {
    return AvroCursor.malformed(
            "the record has over "
                + maxValueBytes
                + " bytes, which is a quarter of max_record_memory, so only its start is kept")
        .with(
            ErrorField.REMEDY,
            "Raise max_record_memory, and the heap with it, and read the file again.");
  }

  private byte[] readSync() throws IOException {
    return readSized(DataFileConstants.SYNC_SIZE, DataFileConstants.SYNC_SIZE);
  }

  private byte[] readSized(long size, long limit) throws IOException {
    if (size < 0 || size > limit) {
      throw AvroCursor.malformed(
          "the container is damaged, or has a block over 64 MiB or a header over 8 MiB");
    }
    // A large array is allocated only after its first 4 MiB have been read.
    byte[] bytes = in.readNBytes((int) Math.min(size, Codecs.SMALL_BLOCK_BYTES));
    int count = bytes.length;
    if (count == Codecs.SMALL_BLOCK_BYTES) {
      bytes = Arrays.copyOf(bytes, (int) size);
      count += in.readNBytes(bytes, count, bytes.length - count);
    }
    if (count < size) {
      throw new EOFException();
    }
    return bytes;
  }
}
