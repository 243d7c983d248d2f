package dev.weir.steps.expression;

import dev.weir.api.source.Meta;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Collects the constants and instance fields of a generated class. */
final class GeneratedMembers {
  private final HiddenClass hidden;
  private final List<Function<Supplier<Meta>, Object>> states = new ArrayList<>();

  GeneratedMembers(Class<?> superclass) {
    this.hidden = new HiddenClass(MethodHandles.lookup(), "CompiledExpression", superclass);
  }

  ClassDesc self() {
    return hidden.self();
  }

  /** Pushes a constant, as an {@code Object}. */
  void pushConstant(CodeBuilder code, Object value) {
    hidden.constant(Object.class, value).accept(code);
  }

  /** Pushes an instance field, which {@code factory} initialises for each evaluator. */
  void pushState(CodeBuilder code, Class<?> type, Function<Supplier<Meta>, Object> factory) {
    hidden.field(type).accept(code);
    states.add(factory);
  }

  /** Defines the class with these methods, and returns a factory of its instances. */
  Function<Supplier<Meta>, Object> define(Consumer<ClassBuilder> methods) {
    Constructor<?> constructor = hidden.define(hidden.build(methods));
    return meta ->
        HiddenClass.instantiate(
            constructor, states.stream().map(factory -> factory.apply(meta)).toList());
  }
}
