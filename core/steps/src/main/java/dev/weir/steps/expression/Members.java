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

/** The class that is being generated: its constants, and the fields that each instance has. */
final class Members {
  private final HiddenClass hidden;
  private final List<Function<Supplier<Meta>, Object>> states = new ArrayList<>();

  Members(Class<?> superclass) {
    this.hidden = new HiddenClass(MethodHandles.lookup(), "CompiledExpression", superclass);
  }

  ClassDesc self() {
    return hidden.self();
  }

  /** Pushes a constant, as an {@code Object}. */
  void pushConstant(CodeBuilder code, Object value) {
    hidden.constant(Object.class, value).accept(code);
  }

  /** Pushes an object of which each evaluator has its own. */
  void pushState(CodeBuilder code, Class<?> type, Function<Supplier<Meta>, Object> maker) {
    hidden.field(type).accept(code);
    states.add(maker);
  }

  /** Defines the class with these methods, and gives the maker of its instances. */
  Function<Supplier<Meta>, Object> define(Consumer<ClassBuilder> methods) {
    Constructor<?> constructor = hidden.define(hidden.build(methods));
    return meta ->
        HiddenClass.instantiate(
            constructor, states.stream().map(maker -> maker.apply(meta)).toList());
  }
}
