package dev.weir.grpc;

import com.google.protobuf.WireFormat;
import dev.weir.api.error.ErrorDescriptor;

/** The tags and limits of a record in {@code weir.proto}. A tag is a field's number and type. */
final class Wire {
  /** Leaves room for an error record around a current value of 100 levels. */
  static final int MAX_DEPTH = 128;

  static final int MAX_NUMBER_BYTES = 1_024;
  static final int MAX_SCALE = 10_000;

  static final int VARINT = WireFormat.WIRETYPE_VARINT;
  static final int SIZED = WireFormat.WIRETYPE_LENGTH_DELIMITED;

  static final int STRUCT_NAMES = (1 << 3) | SIZED;
  static final int STRUCT_VALUE = (2 << 3) | SIZED;
  static final int NAME = (1 << 3) | SIZED;
  static final int ELEMENT = (1 << 3) | SIZED;
  static final int UNSCALED = (1 << 3) | SIZED;
  static final int SCALE = (2 << 3) | VARINT;
  static final int SECONDS = (1 << 3) | VARINT;
  static final int NANOS = (2 << 3) | VARINT;

  static final int NULL = (1 << 3) | VARINT;
  static final int BOOL = (2 << 3) | VARINT;
  static final int INT = (3 << 3) | VARINT;
  static final int BIG_INT = (4 << 3) | SIZED;
  static final int FLOAT = (5 << 3) | WireFormat.WIRETYPE_FIXED32;
  static final int DOUBLE = (6 << 3) | WireFormat.WIRETYPE_FIXED64;
  static final int DECIMAL = (7 << 3) | SIZED;
  static final int TEXT = (8 << 3) | SIZED;
  static final int BYTES = (9 << 3) | SIZED;
  static final int UUID_BYTES = (10 << 3) | SIZED;
  static final int DATE = (11 << 3) | VARINT;
  static final int TIME = (12 << 3) | VARINT;
  static final int INSTANT = (13 << 3) | SIZED;
  static final int LOCAL_DATE_TIME = (14 << 3) | SIZED;
  static final int DURATION = (15 << 3) | SIZED;
  static final int LIST = (16 << 3) | SIZED;
  static final int MAP = (17 << 3) | SIZED;
  static final int STRUCT = (18 << 3) | SIZED;

  private Wire() {}

  /** Returns the depth inside a list, map or struct, or throws {@code failure} past the limit. */
  static int deeper(int depth, ErrorDescriptor failure) {
    if (depth == MAX_DEPTH) {
      throw failure.because("it nests more than " + MAX_DEPTH + " levels deep");
    }
    return depth + 1;
  }

  static void checkNumber(byte[] unscaled, int scale, ErrorDescriptor failure) {
    if (unscaled.length > MAX_NUMBER_BYTES || scale > MAX_SCALE || scale < -MAX_SCALE) {
      throw failure.because(
          "a number may have " + MAX_NUMBER_BYTES + " bytes, and a scale within " + MAX_SCALE);
    }
  }
}
