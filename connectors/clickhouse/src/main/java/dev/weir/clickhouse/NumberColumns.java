package dev.weir.clickhouse;

import dev.weir.api.sink.Write;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The builders of numeric columns. The engine's conversion has already checked the ranges. */
final class NumberColumns {
  private NumberColumns() {}

  record Bools(ColumnBuffer values) implements ColumnBuilder.FixedWidth, Write.OfBoolean {
    @Override
    public void write(boolean value) {
      values.putByte(value ? 1 : 0);
    }

    @Override
    public int width() {
      return 1;
    }

    @Override
    public Object read(Chunk data, int offset) {
      return data.isSet(offset);
    }
  }

  /** Integers of up to 64 bits. */
  record Integers(ColumnBuffer values, int width, boolean signed)
      implements ColumnBuilder.FixedWidth, Write.OfLong {
    @Override
    public void write(long value) {
      values.putInteger(value, width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      BigInteger value = readWide(data, offset, width, signed);
      return signed || width < Long.BYTES ? (Object) value.longValue() : value;
    }
  }

  record WideIntegers(ColumnBuffer values, int width, boolean signed)
      implements ColumnBuilder.FixedWidth, Write.OfObject {
    @Override
    public void write(Object value) {
      putWide(values, (BigInteger) value, width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      return readWide(data, offset, width, signed);
    }
  }

  record Floats(ColumnBuffer values, int width)
      implements ColumnBuilder.FixedWidth, Write.OfDouble {
    @Override
    public void write(double value) {
      values.putInteger(
          width == Double.BYTES
              ? Double.doubleToRawLongBits(value)
              : Float.floatToRawIntBits((float) value),
          width);
    }

    @Override
    public Object read(Chunk data, int offset) {
      long bits = data.signedAt(offset, width);
      if (width == Double.BYTES) {
        return Double.longBitsToDouble(bits);
      }
      return Float.intBitsToFloat((int) bits);
    }
  }

  record Decimals(ColumnBuffer values, int width, int scale)
      implements ColumnBuilder.FixedWidth, Write.OfObject {

    static int widthOf(int precision) {
      return precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32;
    }

    @Override
    public void write(Object value) {
      BigDecimal decimal = (BigDecimal) value;
      if (width <= Long.BYTES) {
        // Unlike unscaledValue(), this makes no BigInteger.
        values.putInteger(decimal.scaleByPowerOfTen(scale).longValue(), width);
      } else {
        putWide(values, decimal.unscaledValue(), width);
      }
    }

    @Override
    public Object read(Chunk data, int offset) {
      return new BigDecimal(readWide(data, offset, width, true), scale);
    }
  }

  private static void putWide(ColumnBuffer values, BigInteger value, int width) {
    if (value.bitLength() < Long.SIZE) {
      values.putWideInteger(value.longValue(), width);
      return;
    }
    for (int done = 0; done < width; done += Long.BYTES) {
      values.putInteger(value.shiftRight(done * Byte.SIZE).longValue(), Long.BYTES);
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
