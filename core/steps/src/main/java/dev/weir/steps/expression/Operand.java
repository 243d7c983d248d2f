package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;

import dev.weir.binding.fused.Value;
import java.lang.classfile.Label;
import org.jspecify.annotations.Nullable;

/**
 * A value in generated code: a constant, a local or a tagged value. No value stays on the operand
 * stack while another node runs, because catching a failure in {@code &&} or {@code ||} clears the
 * stack.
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

  /** False if the value is known never to be of this class, although its type is unknown. */
  default boolean mayBe(Class<?> wanted) {
    return true;
  }

  default Value toValue(MethodEmitter code) {
    return Value.of(type(), _ -> push(code, type()));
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

    @Override
    public Value toValue(MethodEmitter code) {
      return value == null ? Value.NULL : Operand.super.toValue(code);
    }
  }

  record Local(Class<?> type, int slot) implements Operand {
    @Override
    public void push(MethodEmitter code, Class<?> as) {
      code.builder().loadLocal(MethodEmitter.kindOf(type), slot);
      code.convert(type, as);
    }

    /** Stores the top of the stack, which is of this class. */
    void store(MethodEmitter code, Class<?> from) {
      if (from != type) {
        code.convert(from, type);
      }
      code.builder().storeLocal(MethodEmitter.kindOf(type), slot);
    }
  }

  /** A value whose tag says what it is: one from a tape, or a result that is not boxed. */
  record Tagged(Value value) implements Operand {
    @Override
    public Class<?> type() {
      return value.kinds().commonClass();
    }

    @Override
    public boolean mayBe(Class<?> wanted) {
      return value.kinds().mayBe(wanted);
    }

    @Override
    public void jumpUnless(MethodEmitter code, Class<?> wanted, Label otherwise) {
      value.jumpUnless(code.builder(), wanted, otherwise);
    }

    @Override
    public void push(MethodEmitter code, Class<?> as) {
      value.as(as).emit(code.builder());
    }

    @Override
    public Value toValue(MethodEmitter code) {
      return value;
    }
  }
}
