package dev.weir.binding.fused;

import static dev.weir.binding.bytecode.Bytecode.describe;

import dev.weir.api.format.Tape;
import dev.weir.binding.bytecode.Code;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value in generated code, in the form that the {@link Tape} has. Each part is the code that
 * pushes it, and has no side effect. A null may have the tag {@code ABSENT}.
 *
 * @param object pushes null unless the tag is {@code OBJECT}
 * @param tape pushes the tape that a slice points into
 * @param place where it lies on the tape, unless it is computed
 */
public record Value(
    Kinds kinds, Code tag, Code bits, Code object, Code tape, @Nullable Place place) {
  static final Code NO_OBJECT = CodeBuilder::aconst_null;
  public static final Value NULL = computed(Kinds.of(Tape.NULL), CodeBuilder::lconst_0, NO_OBJECT);
  static final Value ABSENT = computed(Kinds.of(Tape.ABSENT), CodeBuilder::lconst_0, NO_OBJECT);

  /**
   * @param frame the local variable that holds the frame's position
   */
  record Place(TapeNode node, int frame) {}

  /** The value that {@code load} pushes, which is of this class as in {@link Kinds#ofClass}. */
  public static Value of(Class<?> type, Code load) {
    Kinds kinds = Kinds.ofClass(type);
    if (type == Object.class) {
      Code tag = Code.of(load, Code.call(TapeValues.class, "tagOf", 1));
      return new Value(kinds, tag, CodeBuilder::lconst_0, load, NO_OBJECT, null);
    }
    return kinds.has(Tape.OBJECT)
        ? computed(kinds, CodeBuilder::lconst_0, load)
        : computed(kinds, Code.of(load, toBits(Kinds.tagOf(type))), NO_OBJECT);
  }

  private static Value computed(Kinds kinds, Code bits, Code object) {
    int tag = Integer.numberOfTrailingZeros(kinds.tags());
    return new Value(kinds, code -> code.loadConstant(tag), bits, object, NO_OBJECT, null);
  }

  /** The text whose slice {@code slice} pushes, on the same tape as this value. */
  public Value textAt(Code slice) {
    return new Value(
        Kinds.of(Tape.TEXT), code -> code.loadConstant(Tape.TEXT), slice, NO_OBJECT, tape, null);
  }

  /** Converts the boolean, long or double on the stack to its bits. */
  static Code toBits(int tag) {
    return switch (tag) {
      case Tape.BOOL -> CodeBuilder::i2l;
      case Tape.DOUBLE, Tape.FLOAT -> Code.call(Double.class, "doubleToRawLongBits", 1);
      default -> Code.NOTHING;
    };
  }

  public boolean mayBeAbsent() {
    return kinds.has(Tape.ABSENT);
  }

  /** The same, but null where this one is absent. */
  public Value orNull() {
    return mayBeAbsent() ? as(kinds.without(Tape.ABSENT).or(Kinds.of(Tape.NULL))) : this;
  }

  /** The same, in code that has ruled out these tags. */
  public Value without(int... tags) {
    return as(kinds.without(tags));
  }

  /** The same, in code that has found it to be null or absent. */
  public Value ifNull() {
    return as(Kinds.of(Tape.NULL).or(mayBeAbsent() ? Kinds.of(Tape.ABSENT) : Kinds.NONE));
  }

  Value as(Kinds known) {
    return new Value(known, tag, bits, object, tape, place);
  }

  // Tests

  /** Pushes whether the value is null or absent. */
  public Code isNull() {
    return kinds.mayBeNull() ? test("isNull") : CodeBuilder::iconst_0;
  }

  /** Pushes whether the field is there, even with a null. */
  public Code isPresent() {
    return mayBeAbsent() ? test("isPresent") : CodeBuilder::iconst_1;
  }

  private Code test(String method) {
    return Code.of(tag, Code.call(TapeValues.class, method, 1));
  }

  public void jumpUnlessTag(CodeBuilder code, int wanted, Label otherwise) {
    if (kinds.tags() != 1 << wanted) {
      tag.emit(code);
      code.loadConstant(wanted)
          .branch(wanted == Tape.DECIMAL ? Opcode.IF_ICMPLT : Opcode.IF_ICMPNE, otherwise);
    }
  }

  /** Jumps unless the plain value would be an instance of this class. */
  public void jumpUnless(CodeBuilder code, Class<?> wanted, Label otherwise) {
    if (wanted == Object.class) {
      isNull().emit(code);
      code.ifne(otherwise);
    } else if (kinds.hasUnboxed(wanted) && !kinds.hasObject(wanted)) {
      jumpUnlessTag(code, Kinds.tagOf(wanted), otherwise);
    } else {
      Label matches = code.newLabel();
      if (kinds.hasUnboxed(wanted)) {
        Label boxed = code.newLabel();
        jumpUnlessTag(code, Kinds.tagOf(wanted), boxed);
        code.goto_(matches).labelBinding(boxed);
      }
      object.emit(code);
      code.instanceOf(describe(wanted)).ifeq(otherwise).labelBinding(matches);
    }
  }

  // Plain values

  /** Pushes the value, which is of this class. A long, a double or a boolean is not boxed. */
  public Code as(Class<?> type) {
    Class<?> primitive =
        Map.<Class<?>, Class<?>>of(
                Long.class, long.class, Double.class, double.class, Boolean.class, boolean.class)
            .get(type);
    if (primitive != null) {
      return kinds.hasObject(type)
          ? Code.of(boxed(), Code.unbox(primitive))
          : Code.of(bits, fromBits(type));
    }
    if (type == String.class) {
      return Code.of(tape, bits, object, Code.call(TapeValues.class, "string", 3));
    }
    if (type == BigDecimal.class) {
      return Code.of(tag, bits, object, Code.call(TapeValues.class, "decimal", 3));
    }
    if (type == Object.class || type == Map.class || type == List.class) {
      detach();
    }
    return Code.of(type == Object.class || type == Float.class ? boxed() : object, Code.cast(type));
  }

  private static Code fromBits(Class<?> type) {
    if (type == Double.class) {
      return Code.call(Double.class, "longBitsToDouble", 1);
    }
    return type == Boolean.class ? CodeBuilder::l2i : Code.NOTHING;
  }

  private Code boxed() {
    return kinds.without(Tape.ABSENT, Tape.NULL, Tape.OBJECT).tags() == 0
        ? object
        : Code.of(tape, tag, bits, object, Code.call(TapeValues.class, "box", 4));
  }

  /**
   * Notes that the value is used apart from its node, where a struct or a list must be a plain
   * object. Returns its kinds there.
   */
  Kinds detach() {
    if (place == null || !(kinds.has(Tape.STRUCT) || kinds.has(Tape.LIST))) {
      return kinds;
    }
    place.node.markUsedWhole();
    return kinds
        .without(Tape.STRUCT, Tape.LIST)
        .or(Kinds.ofObject(Map.class))
        .or(Kinds.ofObject(List.class));
  }
}
