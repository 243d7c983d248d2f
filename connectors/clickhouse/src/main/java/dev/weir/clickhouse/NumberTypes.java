package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The numeric types. The engine's conversion has already checked the ranges of their values. */
final class NumberTypes {
  private NumberTypes() {}

  static NativeType bool(String name) {
    return NativeType.fixedWidth(
        name,
        Type.BOOL,
        1,
        into -> (Write.OfBoolean) value -> into.putByte(value ? 1 : 0),
        (data, at) -> data.bytes()[at] != 0);
  }

  static NativeType integer(String name, Type.Int type) {
    int width = type.bits() / Byte.SIZE;
    return NativeType.fixedWidth(
        name,
        type,
        width,
        into ->
            width <= Long.BYTES
                ? (Write.OfLong) value -> into.putInteger(value, width)
                : (Write.OfObject) value -> putWide(into, (BigInteger) value, width),
        (data, at) -> {
          BigInteger value = readWide(data, at, width, type.signed());
          return type.valueClass() == Long.class ? (Object) value.longValue() : value;
        });
  }

  static NativeType float32(String name) {
    return NativeType.fixedWidth(
        name,
        Type.FLOAT32,
        4,
        into ->
            (Write.OfDouble) value -> into.putInteger(Float.floatToRawIntBits((float) value), 4),
        (data, at) -> Float.intBitsToFloat((int) data.signedAt(at, 4)));
  }

  static NativeType float64(String name) {
    return NativeType.fixedWidth(
        name,
        Type.FLOAT64,
        8,
        into -> (Write.OfDouble) value -> into.putInteger(Double.doubleToRawLongBits(value), 8),
        (data, at) -> Double.longBitsToDouble(data.signedAt(at, 8)));
  }

  static NativeType decimal(String name, int precision, int scale) {
    int width = precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32;
    return NativeType.fixedWidth(
        name,
        new Type.Decimal(precision, scale),
        width,
        into -> (Write.OfObject) value -> putDecimal(into, (BigDecimal) value, width, scale),
        (data, at) -> new BigDecimal(readWide(data, at, width, true), scale));
  }

  private static void putDecimal(ColumnBuffer into, BigDecimal value, int width, int scale) {
    if (width <= Long.BYTES) {
      // Unlike unscaledValue(), this makes no BigInteger.
      into.putInteger(value.scaleByPowerOfTen(scale).longValue(), width);
    } else {
      putWide(into, value.unscaledValue(), width);
    }
  }

  private static void putWide(ColumnBuffer into, BigInteger value, int width) {
    if (value.bitLength() < Long.SIZE) {
      into.putWideInteger(value.longValue(), width);
      return;
    }
    for (int done = 0; done < width; done += Long.BYTES) {
      into.putInteger(value.shiftRight(done * Byte.SIZE).longValue(), Long.BYTES);
    }
  }

  private static BigInteger readWide(Chunk data, int offset, int width, boolean signed) {
    byte[] bigEndian = new byte[width];
    for (int i = 0; i < width; i++) {
      bigEndian[width - 1 - i] = data.bytes()[offset + i];
    }
    return signed ? new BigInteger(bigEndian) : new BigInteger(1, bigEndian);
  }
}
