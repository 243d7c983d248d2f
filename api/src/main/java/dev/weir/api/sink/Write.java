package dev.weir.api.sink;

import dev.weir.api.type.Type;
import java.util.List;

/**
 * Writes one value into a block, on a worker thread, without blocking. Generated code calls each
 * writer from its own call site, so the JIT inlines it.
 *
 * <p>A value has already been converted to the column's {@link Type} and checked against it. A
 * writer throws a record error for a limit that the type cannot express. Wrappers nest in this
 * order: {@link OrAbsent} for an optional field, {@link OrNull} for a nullable one, then the
 * value's writer.
 */
public sealed interface Write {

  /** A {@code bool}. */
  non-sealed interface OfBoolean extends Write {
    void write(boolean value);
  }

  /** An integer of up to 64 bits. A {@code uint64} comes as its bit pattern. */
  non-sealed interface OfLong extends Write {
    void write(long value);
  }

  /** A {@code float64}, or a {@code float32} that is exact when narrowed. */
  non-sealed interface OfDouble extends Write {
    void write(double value);
  }

  /** Any type, as an immutable plain value of its {@link Type#valueClass()}. */
  non-sealed interface OfObject extends Write {
    void write(Object value);
  }

  /** A {@code text} or an {@code any}. Fused code gives a text as valid UTF-8, to be copied. */
  interface OfText extends OfObject {
    void write(byte[] utf8, int start, int length);
  }

  /** Either {@link #writeNull()}, or {@link #markPresent()} and then {@link #value()}. */
  non-sealed interface OrNull extends Write {
    void writeNull();

    void markPresent();

    Write value();
  }

  /** Either {@link #writeAbsent()}, or {@link #markPresent()} and then {@link #value()}. */
  non-sealed interface OrAbsent extends Write {
    void writeAbsent();

    void markPresent();

    Write value();
  }

  /** A list: each element, and then {@link #end} with their number. */
  non-sealed interface Elements extends Write {
    Write element();

    void end(int size);
  }

  /** A map: each key and value, and then {@link #end} with the number of entries. */
  non-sealed interface Entries extends Write {
    Write key();

    Write value();

    void end(int size);
  }

  /** A closed struct: one writer for each field, called in order. */
  non-sealed interface Fields extends Write {
    List<? extends Write> fields();
  }
}
