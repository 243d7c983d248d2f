package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;

import dev.weir.binding.bytecode.Code;
import dev.weir.binding.fused.TapeLists;
import dev.weir.binding.fused.Value;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Emits the macros of one expression, which run over lists or maps and share their limits. */
final class LoopEmitter {
  private final MethodEmitter code;
  private final ExprEmitter nodes;
  private final @Nullable TapeLists lists;
  private final Operand limits;

  /** Emits the start of an evaluation. */
  LoopEmitter(MethodEmitter code, ExprEmitter nodes, @Nullable TapeLists lists) {
    this.lists = lists;
    this.code = code;
    this.nodes = nodes;
    this.limits =
        code.pushState(EvaluationLimits.class, _ -> new EvaluationLimits())
            .save(EvaluationLimits.class);
    code.call(EvaluationLimits.class, "reset", limits);
  }

  Operand emit(Expr.Loop loop) {
    return switch (loop.macro()) {
      case ALL, EXISTS -> emitQuantifier(loop);
      case EXISTS_ONE -> emitExistsOne(loop);
      case COLLECT -> emitCollect(loop);
    };
  }

  /** Emits the count of one step against the limit. */
  void step() {
    code.call(EvaluationLimits.class, "step", limits);
  }

  private Operand emitQuantifier(Expr.Loop loop) {
    LogicEmitter logic = new LogicEmitter(code, loop.macro() == Expr.Macro.EXISTS);
    forEach(loop, () -> logic.addOperand(() -> nodes.pushCondition(loop.condition())));
    return logic.finish();
  }

  private Operand emitExistsOne(Expr.Loop loop) {
    CodeBuilder builder = code.builder();
    builder.lconst_0();
    Operand.Local matches = code.save(Long.class);
    forEachMatch(
        loop, () -> builder.lload(matches.slot()).lconst_1().ladd().lstore(matches.slot()));
    builder.lload(matches.slot()).lconst_1();
    builder.invokestatic(
        describe(Comparisons.class), "equal", signature(boolean.class, long.class, long.class));
    return code.save(Boolean.class);
  }

  private Operand emitCollect(Expr.Loop loop) {
    TapeLists.Builder onTape = lists == null ? null : lists.newList(code.builder(), loop);
    if (onTape != null) {
      forEachMatch(loop, () -> append(nodes.emit(loop.result()).toValue(code), onTape));
      return new Operand.Tagged(onTape.build());
    }
    Operand list = code.call(Literals.class, "newList").save(List.class);
    forEachMatch(
        loop,
        () -> code.call(EvaluationLimits.class, "append", limits, list, nodes.emit(loop.result())));
    return code.call(Collections.class, "unmodifiableList", list).save(List.class);
  }

  private void append(Value element, TapeLists.Builder list) {
    limits.push(code, EvaluationLimits.class);
    Code.of(element.tag(), element.bits(), element.object()).emit(code.builder());
    code.call(EvaluationLimits.class, "chargeTagged");
    list.add(element);
  }

  private void forEachMatch(Expr.Loop loop, Runnable body) {
    forEach(
        loop,
        () -> {
          Label skip = code.builder().newLabel();
          nodes.pushCondition(loop.condition());
          code.builder().ifeq(skip);
          body.run();
          code.builder().labelBinding(skip);
        });
  }

  private void forEach(Expr.Loop loop, Runnable body) {
    Operand range = nodes.emit(loop.range());
    if (lists != null && range instanceof Operand.Tagged(Value list) && lists.hasElements(list)) {
      lists.forEach(
          code.builder(),
          list,
          element -> {
            step();
            nodes.withVariable(loop.variable(), new Operand.Tagged(element), body);
          });
      return;
    }
    Operand path = new Operand.Constant(loop.range().path());
    Operand elements =
        code.call(EvaluationLimits.class, "elementsOf", range, path).save(Iterator.class);
    Label end = code.builder().newLabel();
    Label next = code.builder().newBoundLabel();
    code.call(Iterator.class, "hasNext", elements).builder().ifeq(end);
    code.call(EvaluationLimits.class, "step", limits).call(Iterator.class, "next", elements);
    nodes.withVariable(loop.variable(), code.save(Object.class), body);
    code.builder().goto_(next).labelBinding(end);
  }
}
