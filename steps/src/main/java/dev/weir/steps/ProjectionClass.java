package dev.weir.steps;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import dev.weir.api.error.Errors;
import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.steps.expression.Evaluator;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One step's own subclass of {@link Projection}, in which the loop over expressions is unrolled.
 * Each expression then has a call site to itself, which the JIT can inline. Thread-safe.
 */
final class ProjectionClass {
  /** More would make a method too long to be compiled, so they keep the loop. */
  private static final int MAX_UNROLLED = 250;

  private static final ClassDesc BASE = describe(Projection.class);
  private static final ClassDesc ROW = describe(Row.class);
  private static final ClassDesc EVALUATOR = describe(Evaluator.class);
  private static final MethodTypeDesc CONSTRUCTOR =
      MethodTypeDesc.of(CD_void, describe(NamesCache.class), EVALUATOR.arrayType());
  private static final MethodTypeDesc COMPUTE =
      MethodTypeDesc.of(CD_void, ROW, CD_Object.arrayType(), CD_int.arrayType());

  private final int fields;
  private final List<Formula> computed;
  private final Function<FieldNames, Layout> planner;
  private @Nullable Class<?> generated;

  /** {@code planner} gives a slot for each assignment that is no mere copy, in their order. */
  ProjectionClass(List<Assignment> assignments, Function<FieldNames, Layout> planner) {
    this.fields = assignments.size();
    this.computed =
        assignments.stream()
            .filter(assignment -> assignment.value() instanceof Formula)
            .map(assignment -> (Formula) assignment.value())
            .toList();
    this.planner = planner;
  }

  Projection instantiate(Supplier<Meta> meta) {
    NamesCache<Layout> layouts = new NamesCache<>(fields, planner);
    Evaluator[] evaluators =
        computed.stream()
            .map(formula -> formula.expression().newEvaluator(meta))
            .toArray(Evaluator[]::new);
    if (evaluators.length == 0 || evaluators.length > MAX_UNROLLED) {
      return new Projection(layouts, evaluators);
    }
    try {
      return (Projection) define().getDeclaredConstructors()[0].newInstance(layouts, evaluators);
    } catch (ReflectiveOperationException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  private synchronized Class<?> define() throws IllegalAccessException {
    if (generated == null) {
      byte[] bytes =
          ClassFile.of()
              .build(
                  BASE.nested("Unrolled"),
                  type ->
                      type.withSuperclass(BASE)
                          .withMethodBody(INIT_NAME, CONSTRUCTOR, 0, ProjectionClass::construct)
                          .withMethodBody("compute", COMPUTE, 0, this::compute));
      generated = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    }
    return generated;
  }

  private static void construct(CodeBuilder code) {
    code.aload(0).aload(1).aload(2).invokespecial(BASE, INIT_NAME, CONSTRUCTOR).return_();
  }

  private void compute(CodeBuilder code) {
    for (int i = 0; i < computed.size(); i++) {
      code.aload(0).loadConstant(i).putfield(BASE, "current", CD_int);
      // values[slots[i]] = evaluators[i].evaluate(row)
      code.aload(2).aload(3).loadConstant(i).iaload();
      code.aload(0).getfield(BASE, "evaluators", EVALUATOR.arrayType()).loadConstant(i).aaload();
      code.aload(1).invokevirtual(EVALUATOR, "evaluate", MethodTypeDesc.of(CD_Object, ROW));
      code.aastore();
    }
    code.return_();
  }

  private static ClassDesc describe(Class<?> type) {
    return ClassDesc.of(type.getName());
  }
}
