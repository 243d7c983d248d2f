package dev.weir.steps.expression;

import static java.util.Objects.requireNonNull;

import dev.weir.binding.fused.FusedMethod;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.NotFusable;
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
    Value value = valueOf(select);
    return value == null ? byName.get() : new Operand.Tagged(value);
  }

  @Override
  public Operand has(Expr.Select select, Supplier<Operand> byName) {
    CodeBuilder builder = code.builder();
    if (select.operand() instanceof Expr.Input) {
      fieldOf(row, select).isPresent().emit(builder);
      return code.save(Boolean.class);
    }
    Value container = select.operand() instanceof Expr.Select outer ? valueOf(outer) : null;
    if (container == null || !method.hasFields(container)) {
      return byName.get();
    }
    Label end = builder.newLabel();
    builder.iconst_0();
    Operand.Local result = code.save(Boolean.class);
    container.isNull().emit(builder);
    builder.ifne(end);
    fieldOf(requireNonNull(method.fieldsOf(container)), select).isPresent().emit(builder);
    result.store(code, Boolean.class);
    builder.labelBinding(end);
    return result;
  }

  /** The field, or null if what holds it is a plain object. */
  private @Nullable Value valueOf(Expr.Select select) {
    FusedRow container =
        switch (select.operand()) {
          case Expr.Input _ -> row;
          case Expr.Select outer when valueOf(outer) instanceof Value struct ->
              method.fieldsOf(struct);
          default -> null;
        };
    return container == null ? null : fieldOf(container, select);
  }

  private static Value fieldOf(FusedRow struct, Expr.Select select) {
    return struct.valueAt(select.use().findIn(struct.names()));
  }
}
