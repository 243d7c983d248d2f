package dev.weir.api.format;

import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;

/** A growable byte buffer that can be truncated. Not thread-safe. */
public final class OutputBuffer extends OutputStream {
  private static final int MAX_IDLE_BYTES = 1 << 20;

  private byte[] bytes = new byte[1 << 10];
  private int size;

  @Override
  public void write(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  public int size() {
    return size;
  }

  /** Keeps only the first {@code length} bytes. An empty buffer releases its memory above 1 MiB. */
  public void truncate(int length) {
    size = Objects.checkIndex(length, size + 1);
    if (size == 0 && bytes.length > MAX_IDLE_BYTES) {
      bytes = new byte[MAX_IDLE_BYTES];
    }
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
  }
}
