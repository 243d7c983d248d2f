package dev.weir.steps.expression;

import static java.util.Objects.requireNonNull;

import dev.weir.binding.fused.TapeLists;
import dev.weir.binding.fused.Variable;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Emits the code of each node, and returns the {@link Operand} that holds its value. */
final class ExprEmitter {
  private final MethodEmitter code;
  private final Fields reads;
  private final CallEmitter calls;
  private final Map<String, Operand> variables = new HashMap<>();
  private final @Nullable LoopEmitter loops;

  /** Where the record's fields are: in a row, or on a tape. */
  interface Fields {
    /** The record itself. */
    Operand record();

    /** Reads a field if its position is known. Otherwise emits {@code byName}. */
    Operand get(Expr.Select select, Supplier<Operand> byName);

    /** The field of a struct that is not a plain object, or else null. */
    default @Nullable Operand fieldOf(Operand struct, Expr.Select select) {
      return null;
    }

    /** The same, for whether it has the field. */
    default @Nullable Operand presenceIn(Operand struct, Expr.Select select) {
      return null;
    }

    /** Whether the record has the field. */
    default Operand has(Expr.Select select, Supplier<Operand> byName) {
      return byName.get();
    }

    /** Null unless there is a tape. */
    default @Nullable TapeLists lists() {
      return null;
    }
  }

  /** Emits the start of an evaluation of this expression. */
  ExprEmitter(MethodEmitter code, Fields reads, Expr root) {
    List<Expr> nodes = root.withDescendants().toList();
    this.code = code;
    this.reads = reads;
    this.calls =
        new CallEmitter(code, (int) nodes.stream().filter(Expr.Call.class::isInstance).count());
    this.loops =
        nodes.stream().anyMatch(Expr.Loop.class::isInstance)
            ? new LoopEmitter(code, this, reads.lists())
            : null;
  }

  Operand emit(Expr node) {
    return switch (node) {
      case Expr.Constant constant -> new Operand.Constant(constant.value());
      case Expr.Input _ -> reads.record();
      case Expr.MetaField meta -> emitMeta(meta);
      case Expr.Variable variable -> requireNonNull(variables.get(variable.name()));
      case Expr.Select select -> reads.get(select, () -> emitField(select));
      case Expr.Has has -> reads.has(has.field(), () -> emitPresence(has.field()));
      case Expr.Call call -> emitCall(call);
      case Expr.Logic logic -> emitLogic(logic);
      case Expr.Conditional conditional -> emitConditional(conditional);
      case Expr.ListOf list -> emitLiteral(list.elements(), "list", List.class);
      case Expr.MapOf map -> emitLiteral(map.keysAndValues(), "map", Map.class);
      case Expr.Loop loop -> requireNonNull(loops).emit(loop);
    };
  }

  /** Pushes the value of a node that must be a bool. */
  void pushCondition(Expr node) {
    Operand value = emit(node);
    if (value.type() == Boolean.class) {
      value.push(code, Boolean.class);
    } else {
      code.call(Failures.class, "requireBool", value, new Operand.Constant(node.path()));
    }
  }

  /** Emits a body in which a macro's variable has a value. */
  void withVariable(String name, Operand value, Runnable body) {
    Operand hidden = variables.put(name, value);
    body.run();
    variables.compute(name, (_, _) -> hidden);
  }

  private List<Operand> emitAll(List<Expr> nodes) {
    return nodes.stream().map(this::emit).toList();
  }

  private Operand emitMeta(Expr.MetaField field) {
    code.pushState(Supplier.class, meta -> meta);
    return code.call(MetaValues.class, "get", new Operand.Constant(field.name()))
        .save(Object.class);
  }

  private Operand emitField(Expr.Select select) {
    Operand container = emit(select.operand());
    Operand field = reads.fieldOf(container, select);
    return field != null ? field : callSite(container, select, "get", Object.class);
  }

  private Operand emitPresence(Expr.Select select) {
    Operand container = emit(select.operand());
    Operand presence = reads.presenceIn(container, select);
    return presence != null ? presence : callSite(container, select, "isIn", Boolean.class);
  }

  private Operand emitCall(Expr.Call call) {
    List<Operand> arguments = emitAll(call.arguments());
    TapeLists lists = reads.lists();
    if (call.function().name().equals("size")
        && lists != null
        && arguments.getFirst() instanceof Operand.Tagged(var list)
        && lists.hasElements(list)) {
      // Counting walks the list, which within a macro must not go on without limit.
      Runnable step = loops == null ? () -> {} : loops::step;
      int size = lists.count(code.builder(), list, _ -> step.run());
      code.builder().iload(size).i2l();
      return code.save(Long.class);
    }
    return calls.emit(call, arguments);
  }

  private Operand callSite(Operand container, Expr.Select select, String method, Class<?> result) {
    code.pushState(FieldSite.class, _ -> new FieldSite(select));
    return code.call(FieldSite.class, method, container).save(result);
  }

  private Operand emitLogic(Expr.Logic logic) {
    LogicEmitter operands = new LogicEmitter(code, logic.decisive());
    logic.operands().forEach(operand -> operands.addOperand(() -> pushCondition(operand)));
    return operands.finish();
  }

  private Operand emitConditional(Expr.Conditional conditional) {
    CodeBuilder builder = code.builder();
    Label otherwise = builder.newLabel();
    Label storeTrue = builder.newLabel();
    Label end = builder.newLabel();
    pushCondition(conditional.condition());
    builder.ifeq(otherwise);
    Operand whenTrue = emit(conditional.whenTrue());
    // Whether the result stays unboxed is known only after both branches.
    builder.goto_(storeTrue).labelBinding(otherwise);
    Operand whenFalse = emit(conditional.whenFalse());
    if (whenTrue instanceof Operand.Tagged || whenFalse instanceof Operand.Tagged) {
      Variable result = new Variable(builder);
      result.assign(whenFalse.toValue(code));
      builder.goto_(end).labelBinding(storeTrue);
      result.assign(whenTrue.toValue(code));
      builder.labelBinding(end);
      return new Operand.Tagged(result.value());
    }
    Class<?> type = whenTrue.type() == whenFalse.type() ? whenTrue.type() : Object.class;
    whenFalse.push(code, type);
    builder.goto_(end).labelBinding(storeTrue);
    whenTrue.push(code, type);
    builder.labelBinding(end);
    return code.save(type);
  }

  private Operand emitLiteral(List<Expr> parts, String method, Class<?> result) {
    return code.pushArray(emitAll(parts)).call(Literals.class, method).save(result);
  }
}
