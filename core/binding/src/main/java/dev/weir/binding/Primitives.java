package dev.weir.binding;

import static dev.weir.api.type.Type.Simple.BOOL;
import static dev.weir.api.type.Type.Simple.FLOAT32;
import static dev.weir.api.type.Type.Simple.FLOAT64;

import dev.weir.api.type.Type;
import dev.weir.binding.bytecode.Bytecode;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.conversion.NumberConversions;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Bytecode for unboxed values. Formats and sinks pass them as a <em>carrier</em>: {@code boolean},
 * {@code long} or {@code double}. A user's record may declare a narrower primitive, or a wrapper
 * class.
 */
public final class Primitives {
  private Primitives() {}

  /** Converts from one type's carrier to the other's, or is null if that needs objects. */
  static @Nullable Code convert(Type from, Type to, GlueClass glue) {
    if (from instanceof Type.Int source && source.valueClass() == Long.class) {
      if (to instanceof Type.Int target && target.bits() <= Long.SIZE) {
        return NumberConversions.holds(target, source) ? Code.NOTHING : checkRange(target, glue);
      }
      if (to == FLOAT32) {
        return code -> code.l2f().f2d();
      }
      return to == FLOAT64 ? CodeBuilder::l2d : null;
    }
    if (from == FLOAT64 && to == FLOAT32) {
      return Code.of(Code.call(NumberConversions.class, "toFloat32", 1), CodeBuilder::f2d);
    }
    boolean same = from.equals(to) && (to == BOOL || to == FLOAT32 || to == FLOAT64);
    return same || (from == FLOAT32 && to == FLOAT64) ? Code.NOTHING : null;
  }

  /** The primitive in which a value of a boolean, integer or float type is carried. */
  static Class<?> carrier(Type type) {
    if (type == BOOL) {
      return boolean.class;
    }
    return type instanceof Type.Int ? long.class : double.class;
  }

  /** From a carrier to a primitive or box that is known to hold the value. */
  static Code fromCarrier(Class<?> carrier, Class<?> declared) {
    Class<?> primitive = Bytecode.unboxed(declared);
    return Code.of(
        resize(carrier, primitive), declared.isPrimitive() ? Code.NOTHING : Code.box(primitive));
  }

  /** From a primitive, or a box that is not null, to its carrier. */
  static Code toCarrier(Class<?> declared, Class<?> carrier) {
    Class<?> primitive = Bytecode.unboxed(declared);
    return Code.of(
        declared.isPrimitive() ? Code.NOTHING : Code.unbox(primitive), resize(primitive, carrier));
  }

  private static Code resize(Class<?> from, Class<?> to) {
    return from == to
        ? Code.NOTHING
        : code -> code.conversion(TypeKind.from(from), TypeKind.from(to));
  }

  /** Checks the long on the stack against the range of this type. */
  public static Code checkRange(Type.Int type, GlueClass glue) {
    return Code.of(
        code ->
            code.loadConstant(NumberConversions.least(type))
                .loadConstant(NumberConversions.greatest(type)),
        glue.constant(Type.class, type),
        Code.call(NumberConversions.class, "inRange", 4));
  }
}
