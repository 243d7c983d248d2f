package dev.weir.steps.expression;

import static java.util.Objects.requireNonNull;

import dev.weir.binding.fused.FusedMethod;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.NotFusable;
import dev.weir.binding.fused.TapeLists;
import dev.weir.binding.fused.Value;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Emits the field reads of an expression in a fused method. Names are bound once, here. */
record TapeFields(FusedMethod method, MethodEmitter code, FusedRow row, String step)
    implements ExprEmitter.Fields {

  @Override
  public Operand record() {
    throw new NotFusable("its step " + step + " uses the record as a whole");
  }

  @Override
  public Operand get(Expr.Select select, Supplier<Operand> byName) {
    return select.operand() instanceof Expr.Input
        ? new Operand.Tagged(valueIn(row, select))
        : byName.get();
  }

  @Override
  public Operand has(Expr.Select select, Supplier<Operand> byName) {
    if (!(select.operand() instanceof Expr.Input)) {
      return byName.get();
    }
    valueIn(row, select).isPresent().emit(code.builder());
    return code.save(Boolean.class);
  }

  @Override
  public @Nullable Operand fieldOf(Operand struct, Expr.Select select) {
    FusedRow fields = struct instanceof Operand.Tagged(Value value) ? method.fieldsOf(value) : null;
    return fields == null ? null : new Operand.Tagged(valueIn(fields, select));
  }

  @Override
  public @Nullable Operand presenceIn(Operand struct, Expr.Select select) {
    if (!(struct instanceof Operand.Tagged(Value value) && method.hasFields(value))) {
      return null;
    }
    CodeBuilder builder = code.builder();
    Label end = builder.newLabel();
    builder.iconst_0();
    Operand.Local result = code.save(Boolean.class);
    value.isNull().emit(builder);
    builder.ifne(end);
    valueIn(requireNonNull(method.fieldsOf(value)), select).isPresent().emit(builder);
    result.store(code, Boolean.class);
    builder.labelBinding(end);
    return result;
  }

  @Override
  public TapeLists lists() {
    return method.lists();
  }

  private static Value valueIn(FusedRow struct, Expr.Select select) {
    return struct.valueAt(select.use().findIn(struct.names()));
  }
}
