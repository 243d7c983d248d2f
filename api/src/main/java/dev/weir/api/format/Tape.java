package dev.weir.api.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One decoded record, as numbers in one reused array: what a fused pipeline has in place of rows.
 * It belongs to one worker.
 *
 * <p>A value takes two words, its <em>tag</em> and its <em>bits</em>. It lies at a fixed offset in
 * a <em>frame</em>. The record is in the frame at 0, and each element of a list has a frame of its
 * own, whose first word is the position of the next element's. A struct's fields lie in the frame
 * of the struct itself. A text is a <em>slice</em>, which points at UTF-8 bytes, usually those of
 * the payload.
 */
public final class Tape {
  /** The tag of a field that the record lacks. It is 0, so a cleared frame has no field. */
  public static final int ABSENT = 0;

  public static final int NULL = 1;

  /** The bits are 0 or 1. */
  public static final int BOOL = 2;

  public static final int LONG = 3;

  /** The bits are those of the double. */
  public static final int DOUBLE = 4;

  /** A {@code float32}. The bits are those of the same number as a double. */
  public static final int FLOAT = 5;

  /** The bits are a slice. */
  public static final int TEXT = 6;

  /** Any plain value, stored by {@link #putObject}. */
  public static final int OBJECT = 7;

  /** The fields are at their own offsets. */
  public static final int STRUCT = 8;

  /** The bits are the position of the first element's frame, or 0 if there is none. */
  public static final int LIST = 9;

  /** A decimal's tag is this plus its scale, which is not negative. The bits are its digits. */
  public static final int DECIMAL = 10;

  private static final int MAX_WORDS = 1 << 17;
  private static final int MAX_COPIED_BYTES = 1 << 20;
  private static final int SPARE_BYTES = 16;
  private static final byte[] NO_BYTES = {};

  private final long[] words = new long[MAX_WORDS];
  private int size;
  private int elements;

  private @Nullable Object[] objects = new Object[16];
  private int objectCount;

  private byte[] input = NO_BYTES;
  private boolean hasInput;
  private byte[] copies = new byte[256];
  private int copiedBytes;

  /** Sends the current payload down the general path. It is not an error, and has no trace. */
  public static final class Fallback extends RuntimeException {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no state, not even a stack trace.
    private static final Fallback INSTANCE = new Fallback();

    private Fallback() {
      super("The payload needs the general path", null, false, false);
    }
  }

  /** What to throw for a payload that is bad, unusual or too large for the tape. */
  public static Fallback fallback() {
    return Fallback.INSTANCE;
  }

  /** The array, which is never replaced. */
  public long[] words() {
    return words;
  }

  /** Starts a record whose frame has this many words. They are not cleared. */
  public void reset(int frameWords) {
    if (objectCount > 0) {
      Arrays.fill(objects, 0, objectCount, null);
      objectCount = 0;
    }
    size = frameWords;
    elements = 0;
    hasInput = false;
    copiedBytes = 0;
  }

  /** How many elements all lists of the record have together. */
  public int elements() {
    return elements;
  }

  public void put(int position, int tag, long bits) {
    words[position] = tag;
    words[position + 1] = bits;
  }

  public void putObject(int position, @Nullable Object value) {
    if (value == null) {
      words[position] = NULL;
      return;
    }
    if (objectCount == objects.length) {
      objects = Arrays.copyOf(objects, 2 * objectCount);
    }
    objects[objectCount] = value;
    put(position, OBJECT, objectCount++);
  }

  /** The object that a value stands for, or null if its tag is not {@link #OBJECT}. */
  public @Nullable Object object(int tag, long bits) {
    return tag == OBJECT ? objects[(int) bits] : null;
  }

  /** Stores an empty list, and returns the link for {@link #addElement}. */
  public int putList(int position) {
    put(position, LIST, 0);
    return position + 1;
  }

  /**
   * Adds a frame to a list, without clearing it.
   *
   * @param link what {@link #putList} has returned, or else the frame of the list's last element
   * @return the new frame's position
   */
  public int addElement(int link, int frameWords) {
    int frame = size;
    if (frameWords > MAX_WORDS - frame) {
      throw fallback();
    }
    size = frame + frameWords;
    elements++;
    words[link] = frame;
    words[frame] = 0;
    return frame;
  }

  /** The slice of valid UTF-8 that does not change before the next record, as in a payload. */
  @SuppressWarnings("ReferenceEquality") // A slice points into that very array.
  public long slice(byte[] bytes, int start, int length) {
    if (bytes != input) {
      if (hasInput) {
        return copy(bytes, start, length);
      }
      input = bytes;
    }
    hasInput = true;
    return (long) start << 32 | length;
  }

  /** The slice of a copy of valid UTF-8. The caller may still change the copy's bytes. */
  public long copy(byte[] bytes, int start, int length) {
    long slice = allocate(length);
    System.arraycopy(bytes, start, copies, startOf(slice), length);
    return slice;
  }

  /** A slice for the caller to fill. It may also overwrite the 16 bytes after the slice. */
  public long allocate(int length) {
    int at = copiedBytes;
    if (length > copies.length - at - SPARE_BYTES) {
      if (length > MAX_COPIED_BYTES - at) {
        throw fallback();
      }
      copies = Arrays.copyOf(copies, 2 * (at + length + SPARE_BYTES));
    }
    copiedBytes = at + length;
    return Long.MIN_VALUE | (long) at << 32 | length;
  }

  public byte[] bytesOf(long slice) {
    return slice < 0 ? copies : input;
  }

  public static int startOf(long slice) {
    return (int) (slice >>> 32) & Integer.MAX_VALUE;
  }

  public static int lengthOf(long slice) {
    return (int) slice;
  }

  public String string(long slice) {
    return new String(bytesOf(slice), startOf(slice), lengthOf(slice), UTF_8);
  }
}
