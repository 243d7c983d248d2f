package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** Emits the macros that run over a list or a map. All those of an expression share a budget. */
final class LoopEmitter {
  private final Code code;
  private final NodeEmitter nodes;
  private final Operand budget;

  /** Emits the start of an evaluation. */
  LoopEmitter(Code code, NodeEmitter nodes) {
    this.code = code;
    this.nodes = nodes;
    code.pushState(Budget.class, _ -> new Budget());
    code.builder().dup();
    code.call(Budget.class, "reset");
    this.budget = code.save(Budget.class);
  }

  Operand emit(Node.Loop loop) {
    return switch (loop.macro()) {
      case ALL, EXISTS -> emitQuantifier(loop);
      case EXISTS_ONE -> emitExistsOne(loop);
      case COLLECT -> emitCollect(loop);
    };
  }

  private Operand emitQuantifier(Node.Loop loop) {
    Verdict verdict = new Verdict(code, loop.macro() == Node.Macro.EXISTS);
    forEach(loop, () -> verdict.consider(() -> nodes.pushCondition(loop.condition())));
    return verdict.finish();
  }

  private Operand emitExistsOne(Node.Loop loop) {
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

  private Operand emitCollect(Node.Loop loop) {
    code.call(Literals.class, "newList");
    Operand list = code.save(List.class);
    forEachMatch(
        loop,
        () -> {
          Operand element = nodes.emit(loop.result());
          budget.push(code, Budget.class);
          list.push(code, List.class);
          element.push(code, Object.class);
          code.call(Budget.class, "append");
        });
    list.push(code, List.class);
    code.call(Collections.class, "unmodifiableList");
    return code.save(List.class);
  }

  private void forEachMatch(Node.Loop loop, Runnable body) {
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

  private void forEach(Node.Loop loop, Runnable body) {
    nodes.emit(loop.range()).push(code, Object.class);
    code.pushConstant(loop.range().path(), String.class);
    code.call(Budget.class, "elementsOf");
    Operand elements = code.save(Iterator.class);
    Label end = code.builder().newLabel();
    Label next = code.builder().newBoundLabel();
    elements.push(code, Iterator.class);
    code.call(Iterator.class, "hasNext");
    code.builder().ifeq(end);
    budget.push(code, Budget.class);
    code.call(Budget.class, "step");
    elements.push(code, Iterator.class);
    code.call(Iterator.class, "next");
    nodes.withVariable(loop.variable(), code.save(Object.class), body);
    code.builder().goto_(next).labelBinding(end);
  }
}
