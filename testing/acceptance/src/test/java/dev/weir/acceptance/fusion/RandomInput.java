package dev.weir.acceptance.fusion;

import dev.weir.api.type.Type;
import java.util.Arrays;

/** Messages of one format, whose records have about the same type. */
interface RandomInput {
  /** The {@code format} section of a pipeline file. */
  String format();

  Type.Struct type();

  /** Whether the steps get a value of this type as its text. */
  boolean givesAsText(Type type);

  byte[] nextMessage();

  /** Now and then cuts the bytes short, adds one, or changes one. */
  static byte[] damage(Dice dice, byte[] bytes) {
    if (bytes.length == 0 || !dice.isOdd()) {
      return bytes;
    }
    int at = dice.below(bytes.length);
    int length = dice.pick(at, bytes.length + 1, bytes.length, bytes.length);
    byte[] damaged = Arrays.copyOf(bytes, length);
    if (length == bytes.length) {
      damaged[at] = (byte) (int) dice.pick(dice.below(256), bytes[at] + 1, 0xFF, (int) '"');
    }
    return damaged;
  }
}
