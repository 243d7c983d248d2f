package dev.weir.binding.fused;

import dev.weir.api.format.Tape;
import dev.weir.binding.bytecode.Code;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;

/**
 * Three locals that hold a value of any kind without boxing it. If only one kind ever occurs, the
 * JIT removes the rest.
 */
public final class Variable {
  private final CodeBuilder code;
  private final int tag;
  private final int bits;
  private final int object;
  private Kinds kinds = Kinds.NONE;
  private Code tape = Value.NO_OBJECT;

  public Variable(CodeBuilder code) {
    this.code = code;
    this.tag = code.allocateLocal(TypeKind.INT);
    this.bits = code.allocateLocal(TypeKind.LONG);
    this.object = code.allocateLocal(TypeKind.REFERENCE);
  }

  /** Emits one of the assignments, of which exactly one runs before the value is read. */
  public void assign(Value value) {
    kinds = kinds.or(value.detach());
    tape = value.kinds().has(Tape.TEXT) ? value.tape() : tape;
    Code.of(value.tag(), value.bits(), value.object()).emit(code);
    code.astore(object).lstore(bits).istore(tag);
  }

  /** The value, after all assignments have been emitted. */
  public Value value() {
    return inLocals(kinds, tape, tag, bits, object);
  }

  static Value inLocals(Kinds kinds, Code tape, int tag, int bits, int object) {
    return new Value(
        kinds,
        code -> code.iload(tag),
        code -> code.lload(bits),
        code -> code.aload(object),
        tape,
        null);
  }
}
