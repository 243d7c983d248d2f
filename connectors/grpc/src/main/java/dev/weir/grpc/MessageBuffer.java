package dev.weir.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import dev.weir.api.format.OutputBuffer;
import java.util.Arrays;

/**
 * Writes protobuf fields in one pass. Unlike protobuf's own writer it needs no message's size
 * beforehand. For one thread.
 */
final class MessageBuffer {
  private static final int MAX_VARINT_BYTES = 10;

  private byte[] bytes;
  private int size;

  MessageBuffer(int capacity) {
    bytes = new byte[capacity];
  }

  /** Starts a nested message, and returns the position to pass to {@link #end}. */
  int begin(int tag) {
    unsigned(tag, 0);
    return size;
  }

  /** Writes the nested message's length, moving the message if one byte cannot hold the length. */
  void end(int start) {
    int length = size - start;
    if (length < 0x80) {
      bytes[start - 1] = (byte) length;
      return;
    }
    int more = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
    reserve(more);
    System.arraycopy(bytes, start, bytes, start + more, length);
    size = putVarint(start - 1, length) + length;
  }

  void unsigned(int tag, long value) {
    reserve(2 * MAX_VARINT_BYTES);
    size = putVarint(putVarint(size, tag), value);
  }

  void signed(int tag, long value) {
    unsigned(tag, CodedOutputStream.encodeZigZag64(value));
  }

  void fixed(int tag, long bits, int width) {
    reserve(MAX_VARINT_BYTES + width);
    size = putVarint(size, tag);
    for (int i = 0; i < width; i++) {
      bytes[size++] = (byte) (bits >>> (Byte.SIZE * i));
    }
  }

  void bytes(int tag, byte[] value) {
    unsigned(tag, value.length);
    append(value, 0, value.length);
  }

  /** Half of a surrogate pair becomes a question mark. */
  void text(int tag, String value) {
    bytes(tag, value.getBytes(UTF_8));
  }

  /** Adds fields that are encoded already. */
  void append(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  void writeTo(OutputBuffer out) {
    out.write(bytes, 0, size);
  }

  byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  private int putVarint(int at, long value) {
    int next = at;
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[next++] = (byte) (rest | 0x80);
    }
    bytes[next] = (byte) rest;
    return next + 1;
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
  }
}
