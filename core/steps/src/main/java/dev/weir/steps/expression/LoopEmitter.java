package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** Emits the macros that run over a list or a map. The macros of one expression share a budget. */
final class LoopEmitter {
  private final MethodEmitter code;
  private final ExprEmitter nodes;
  private final Operand budget;

  /** Emits the start of an evaluation. */
  LoopEmitter(MethodEmitter code, ExprEmitter nodes) {
    this.code = code;
    this.nodes = nodes;
    code.pushState(EvaluationLimits.class, _ -> new EvaluationLimits());
    code.builder().dup();
    code.call(EvaluationLimits.class, "reset");
    this.budget = code.save(EvaluationLimits.class);
  }

  Operand emit(Expr.Loop loop) {
    return switch (loop.macro()) {
      case ALL, EXISTS -> emitQuantifier(loop);
      case EXISTS_ONE -> emitExistsOne(loop);
      case COLLECT -> emitCollect(loop);
    };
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
    code.call(Literals.class, "newList");
    Operand list = code.save(List.class);
    forEachMatch(
        loop,
        () -> {
          Operand element = nodes.emit(loop.result());
          budget.push(code, EvaluationLimits.class);
          list.push(code, List.class);
          element.push(code, Object.class);
          code.call(EvaluationLimits.class, "append");
        });
    list.push(code, List.class);
    code.call(Collections.class, "unmodifiableList");
    return code.save(List.class);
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
    nodes.emit(loop.range()).push(code, Object.class);
    code.pushConstant(loop.range().path(), String.class);
    code.call(EvaluationLimits.class, "elementsOf");
    Operand elements = code.save(Iterator.class);
    Label end = code.builder().newLabel();
    Label next = code.builder().newBoundLabel();
    elements.push(code, Iterator.class);
    code.call(Iterator.class, "hasNext");
    code.builder().ifeq(end);
    budget.push(code, EvaluationLimits.class);
    code.call(EvaluationLimits.class, "step");
    elements.push(code, Iterator.class);
    code.call(Iterator.class, "next");
    nodes.withVariable(loop.variable(), code.save(Object.class), body);
    code.builder().goto_(next).labelBinding(end);
  }
}
