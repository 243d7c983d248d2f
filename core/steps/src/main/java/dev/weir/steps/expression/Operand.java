package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;

import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * A value in generated code: a constant or a local. No value stays on the operand stack while
 * another node runs, because catching a failure in {@code &&} or {@code ||} clears the stack.
 */
sealed interface Operand {
  /** The value's class. It is {@code Object} if that is unknown, and only then may it be null. */
  Class<?> type();

  /** Pushes the value, which is known or has been tested to be of this class. */
  void push(MethodEmitter code, Class<?> as);

  default void jumpUnless(MethodEmitter code, Class<?> wanted, Label otherwise) {
    push(code, Object.class);
    code.builder().instanceOf(describe(wanted)).ifeq(otherwise);
  }

  /** An operand that can be assigned. */
  sealed interface Target extends Operand {
    /** Stores the top of the stack, which is of this class. */
    void store(MethodEmitter code, Class<?> from);
  }

  record Constant(@Nullable Object value) implements Operand {
    @Override
    public Class<?> type() {
      return CelTypes.classOf(value);
    }

    @Override
    public void push(MethodEmitter code, Class<?> as) {
      code.pushConstant(value, as);
    }
  }

  record Local(Class<?> type, int slot) implements Target {
    @Override
    public void push(MethodEmitter code, Class<?> as) {
      code.builder().loadLocal(MethodEmitter.kindOf(type), slot);
      code.convert(type, as);
    }

    @Override
    public void store(MethodEmitter code, Class<?> from) {
      if (from != type) {
        code.convert(from, type);
      }
      code.builder().storeLocal(MethodEmitter.kindOf(type), slot);
    }
  }

  /**
   * The result of arithmetic on values of unknown class: a long, a double or an object, with a tag
   * that says which. If only one of them ever occurs, the JIT removes the tag and the other two.
   */
  record Tagged(int tag, Local whole, Local floating, Local other) implements Target {
    private static final int WHOLE = 1;
    private static final int FLOATING = 2;

    static Tagged allocate(MethodEmitter code) {
      code.builder().aconst_null().dconst_0().lconst_0();
      return new Tagged(
          code.builder().allocateLocal(TypeKind.INT),
          code.save(Long.class),
          code.save(Double.class),
          code.save(Object.class));
    }

    static @Nullable Object box(int tag, long whole, double floating, @Nullable Object other) {
      if (tag == WHOLE) {
        return whole;
      }
      return tag == FLOATING ? (Object) floating : other;
    }

    @Override
    public Class<?> type() {
      return Object.class;
    }

    @Override
    public void store(MethodEmitter code, Class<?> from) {
      localFor(from).store(code, from);
      code.builder().loadConstant(tagFor(from)).istore(tag);
    }

    @Override
    public void jumpUnless(MethodEmitter code, Class<?> wanted, Label otherwise) {
      if (wanted == Object.class) {
        Target.super.jumpUnless(code, wanted, otherwise);
      } else if (tagFor(wanted) == 0) {
        other.jumpUnless(code, wanted, otherwise);
      } else {
        code.builder().iload(tag).loadConstant(tagFor(wanted)).if_icmpne(otherwise);
      }
    }

    @Override
    public void push(MethodEmitter code, Class<?> as) {
      if (as != Object.class) {
        localFor(as).push(code, as);
        return;
      }
      code.builder().iload(tag).lload(whole.slot()).dload(floating.slot()).aload(other.slot());
      code.call(Tagged.class, "box");
    }

    private Local localFor(Class<?> type) {
      return type == Long.class ? whole : type == Double.class ? floating : other;
    }

    private static int tagFor(Class<?> type) {
      return type == Long.class ? WHOLE : type == Double.class ? FLOATING : 0;
    }
  }
}
