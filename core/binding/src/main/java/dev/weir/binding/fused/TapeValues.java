package dev.weir.binding.fused;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Tape;
import dev.weir.api.sink.Write;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small methods that generated code calls, on the parts of a {@link Value}. */
public final class TapeValues {
  /** The frame of an element that is a plain object: its link, tag and bits. */
  private static final int PLAIN_FRAME_WORDS = 3;

  private TapeValues() {}

  public static boolean isNull(int tag) {
    return tag <= Tape.NULL;
  }

  public static boolean isPresent(int tag) {
    return tag != Tape.ABSENT;
  }

  public static int tagOf(@Nullable Object object) {
    return object == null ? Tape.NULL : Tape.OBJECT;
  }

  public static void require(boolean holds) {
    if (!holds) {
      throw Tape.fallback();
    }
  }

  public static String string(Tape tape, long bits, @Nullable Object object) {
    return object == null ? tape.string(bits) : (String) object;
  }

  public static BigDecimal decimal(int tag, long bits, @Nullable Object object) {
    return object == null ? BigDecimal.valueOf(bits, tag - Tape.DECIMAL) : (BigDecimal) object;
  }

  public static @Nullable Object box(Tape tape, int tag, long bits, @Nullable Object object) {
    return switch (tag) {
      case Tape.ABSENT, Tape.NULL, Tape.OBJECT -> object;
      case Tape.BOOL -> bits != 0;
      case Tape.LONG -> bits;
      case Tape.DOUBLE -> Double.longBitsToDouble(bits);
      case Tape.FLOAT -> (float) Double.longBitsToDouble(bits);
      case Tape.TEXT -> tape.string(bits);
      case Tape.STRUCT, Tape.LIST -> throw Tape.fallback();
      default -> decimal(tag, bits, null);
    };
  }

  public static void write(Write.OfText writer, Tape tape, long slice) {
    writer.write(tape.bytesOf(slice), Tape.startOf(slice), Tape.lengthOf(slice));
  }

  /** The frame of a list's first element, or 0 if the list is empty, null or absent. */
  public static int firstElement(int tag, long bits) {
    require(tag == Tape.LIST || isNull(tag));
    return tag == Tape.LIST ? (int) bits : 0;
  }

  /** Puts a plain list on the tape, and returns as {@link #firstElement} does. */
  public static int putElements(Tape tape, @Nullable Object list) {
    require(list == null || list instanceof List);
    // The record's own two words are free once its steps run.
    int link = tape.putList(0);
    if (list instanceof List<?> elements) {
      for (Object element : elements) {
        link = append(tape, link, Tape.NULL, 0, element);
      }
    }
    return (int) tape.words()[1];
  }

  /** Adds a frame that holds a null, and that no list links to. */
  public static int putLoneFrame(Tape tape) {
    int frame = tape.addElement(tape.putList(0), PLAIN_FRAME_WORDS);
    tape.put(frame + 1, Tape.NULL, 0);
    return frame;
  }

  /** Adds a value to a list, as {@link Tape#addElement} does. */
  public static int append(Tape tape, int link, int tag, long bits, @Nullable Object object) {
    int frame = tape.addElement(link, PLAIN_FRAME_WORDS);
    if (object == null) {
      tape.put(frame + 1, tag, bits);
    } else {
      tape.putObject(frame + 1, object);
    }
    return frame;
  }

  /**
   * A slice's bytes as characters, so that a number or a time is parsed without making a string.
   * They are its text only if that is ASCII; {@link #toString} is always its text.
   */
  public record SliceView(byte[] bytes, int start, int length) implements CharSequence {
    public static SliceView of(Tape tape, long slice) {
      return new SliceView(tape.bytesOf(slice), Tape.startOf(slice), Tape.lengthOf(slice));
    }

    @Override
    public char charAt(int index) {
      return (char) (bytes[start + index] & 0xFF);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      return new String(bytes, start + from, to - from, ISO_8859_1);
    }

    @Override
    public String toString() {
      return new String(bytes, start, length, UTF_8);
    }
  }
}
