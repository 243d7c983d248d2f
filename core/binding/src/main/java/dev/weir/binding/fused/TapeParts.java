package dev.weir.binding.fused;

import static dev.weir.api.format.TapeLayout.MEMBER_KEY;
import static dev.weir.api.format.TapeLayout.MEMBER_VALUE;

import dev.weir.api.format.PartEncoder;
import dev.weir.api.format.Tape;
import org.jspecify.annotations.Nullable;

/** The methods that the code of {@link PartWrites} calls. */
public final class TapeParts {
  private TapeParts() {}

  /** Writes a value that does not lie on the tape in parts. */
  public static void write(
      PartEncoder out, Tape tape, int tag, long bits, @Nullable Object object) {
    if (tag == Tape.TEXT) {
      out.writeText(tape.bytesOf(bits), Tape.startOf(bits), Tape.lengthOf(bits));
    } else if (tag == Tape.LONG || tag >= Tape.DECIMAL) {
      out.writeNumber(bits, Math.max(0, tag - Tape.DECIMAL));
    } else {
      out.writePlain(TapeValues.box(tape, tag, bits, object));
    }
  }

  /** The frame of the record's first member, or 0. */
  public static int firstMember(Tape tape, int listOffset) {
    return (int) tape.words()[listOffset + 1];
  }

  /**
   * Returns the offset of a member that is a field of the layout. Writes any other, and gives -1.
   */
  public static int writeUnlessField(PartEncoder out, Tape tape, int member) {
    long key = tape.words()[member + MEMBER_KEY + 1];
    if (tape.words()[member + MEMBER_KEY] == Tape.LONG) {
      return (int) key;
    }
    out.writeName(tape.bytesOf(key), Tape.startOf(key), Tape.lengthOf(key));
    writeValueOf(out, tape, member);
    return -1;
  }

  private static void writeValueOf(PartEncoder out, Tape tape, int member) {
    long[] words = tape.words();
    int tag = (int) words[member + MEMBER_VALUE];
    long bits = words[member + MEMBER_VALUE + 1];
    if (tag == Tape.STRUCT) {
      out.beginStruct();
      for (int each = (int) bits; each != 0; each = (int) words[each]) {
        writeUnlessField(out, tape, each);
      }
      out.endStruct();
    } else if (tag == Tape.LIST) {
      out.beginList();
      for (int each = (int) bits; each != 0; each = (int) words[each]) {
        writeValueOf(out, tape, each);
      }
      out.endList();
    } else {
      write(out, tape, tag, bits, tape.object(tag, bits));
    }
  }
}
