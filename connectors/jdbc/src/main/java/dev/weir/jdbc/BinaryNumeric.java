package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/**
 * The binary form of a {@code numeric}: its count of groups, the first one's weight, the sign, the
 * scale, and then the groups of four digits.
 */
final class BinaryNumeric {
  private static final int MAX_WHOLE_DIGITS = 131_072;
  private static final int MAX_SCALE = 16_383;
  private static final int NEGATIVE = 0x4000;
  private static final int GROUP_DIGITS = 4;
  private static final int BASE = 10_000;
  private static final int GROUPS_IN_LONG = 4;

  private BinaryNumeric() {}

  /** Adds the length and the bytes, or throws a record error. */
  static void write(BigDecimal number, CopyBuffer out) {
    int scale = number.scale();
    if (scale > MAX_SCALE || (long) number.precision() - scale > MAX_WHOLE_DIGITS) {
      throw Errors.VALUE_INVALID
          .because("the number has more digits than PostgreSQL's numeric holds")
          .with(ErrorField.VALUE, number);
    }
    int padding = Math.floorMod(-scale, GROUP_DIGITS);
    int groups = Math.ceilDiv(number.precision() + padding, GROUP_DIGITS);
    out.addNumber((4L + groups) * Short.BYTES, Integer.BYTES);
    out.addNumber(groups, Short.BYTES);
    out.addNumber(groups - 1L - (scale + padding) / GROUP_DIGITS, Short.BYTES);
    out.addNumber(number.signum() < 0 ? NEGATIVE : 0, Short.BYTES);
    out.addNumber(Math.max(0, scale), Short.BYTES);
    if (groups <= GROUPS_IN_LONG) {
      // Unlike unscaledValue(), this leaves no object once it is compiled.
      long digits = Math.abs(number.scaleByPowerOfTen(scale).longValue());
      out.addNumber(grouped(digits * Math.powExact(10, padding)), groups * Short.BYTES);
    } else {
      addGroups(number.unscaledValue().abs() + "0".repeat(padding), groups, out);
    }
  }

  private static long grouped(long digits) {
    long groups = 0;
    long rest = digits;
    for (int shift = 0; rest != 0; shift += Short.SIZE) {
      groups |= (rest % BASE) << shift;
      rest /= BASE;
    }
    return groups;
  }

  private static void addGroups(String digits, int groups, CopyBuffer out) {
    for (int group = groups - 1; group >= 0; group--) {
      int end = digits.length() - GROUP_DIGITS * group;
      out.addNumber(
          Integer.parseInt(digits, Math.max(0, end - GROUP_DIGITS), end, 10), Short.BYTES);
    }
  }

  static BigDecimal read(ByteBuffer in) {
    int groups = Short.toUnsignedInt(in.getShort());
    int weight = in.getShort();
    StringBuilder digits = new StringBuilder(in.getShort() == NEGATIVE ? "-" : "");
    int scale = in.getShort();
    for (int i = 0; i < groups; i++) {
      digits.append(Integer.toString(BASE + in.getShort()), 1, 1 + GROUP_DIGITS);
    }
    return new BigDecimal(digits.toString())
        .scaleByPowerOfTen(GROUP_DIGITS * (weight + 1 - groups))
        .setScale(scale, RoundingMode.UNNECESSARY);
  }
}
