package dev.weir.api.format;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How to read one value from a cursor {@code C}. The functions are constants of the generated code,
 * so the JIT inlines them. They throw record errors for bad data, and bound their own allocations.
 */
public sealed interface Read<C> {

  /** A {@code bool}. */
  record OfBoolean<C>(Predicate<C> read) implements Read<C> {}

  /** An integer whose values all fit a {@code long}. */
  record OfLong<C>(Type.Int type, ToLongFunction<C> read) implements Read<C> {}

  /** A {@code float64}, or a {@code float32} that the function widens. */
  record OfDouble<C>(Type type, ToDoubleFunction<C> read) implements Read<C> {}

  /**
   * A plain value of the type's {@link Type#valueClass()}.
   *
   * @param read gives null only for the type {@code any}
   * @param skip skips the value, if the record type has no field for it
   */
  record OfObject<C>(Type type, Function<C, ? extends @Nullable Object> read, Consumer<C> skip)
      implements Read<C> {}

  /**
   * A text that a fused pipeline can read without making a string.
   *
   * @param slice validates the text as {@code plain} does, and gives its {@linkplain Tape#slice
   *     slice}
   */
  record OfText<C>(OfObject<C> plain, ToLongBiFunction<C, Tape> slice) implements Read<C> {}

  /**
   * A whole record that names its own fields, and that a fused pipeline can read onto a tape.
   *
   * @param onTape makes the function that reads a record into the frame at 0, after the tape's
   *     reset. That must throw for any record that {@code plain} refuses.
   */
  record Schemaless<C>(OfObject<C> plain, BiFunction<Tape, TapeLayout, Consumer<C>> onTape)
      implements Read<C> {}

  /**
   * A value that is never null, converted to a type by the one table of conversions: a format need
   * not know the range of {@code decimal(18, 2)} or the spelling of a UUID.
   */
  record Converted<C>(Read<C> value, Type type) implements Read<C> {}

  /** Null, which consumes no input. */
  record Null<C>() implements Read<C> {}

  /** One of several alternatives; {@code branch} reads which, as a valid index. */
  record Union<C>(ToIntFunction<C> branch, List<Read<C>> branches) implements Read<C> {}

  /**
   * A list that is encoded in runs, each with a count, like the blocks of an Avro array.
   *
   * @param nextRun reads how many elements follow, or 0 at the end. The count is already checked
   *     against the input that is left, so it is safe to allocate for.
   */
  record Elements<C>(ToIntFunction<C> nextRun, Read<C> element) implements Read<C> {}

  /** A map that is encoded in runs, like {@link Elements}. */
  record Entries<C>(ToIntFunction<C> nextRun, Read<C> key, Read<C> value) implements Read<C> {}

  /** A struct whose fields are all present, in this order. */
  record Fields<C>(List<Member<C>> members) implements Read<C> {}

  /** Input that is read and dropped, such as a field that the reader's schema lacks. */
  record Skip<C>(Consumer<C> skip) implements Read<C> {}

  /** A value that cannot be read at all, such as a union's branch that resolves to nothing. */
  record Failing<C>(Supplier<WeirException> failure) implements Read<C> {}

  /**
   * A reference back to another node, in a recursive schema. {@code target} gives the same node at
   * each call, once the tree is complete. The generated code limits the depth.
   */
  record Recursive<C>(Supplier<Read<C>> target) implements Read<C> {}

  /** A field of {@link Fields}. One that is read by {@link Skip} is not part of the struct. */
  record Member<C>(String name, Read<C> read) {}
}
