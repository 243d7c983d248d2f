package dev.weir.binding.fused;

import static java.util.Objects.requireNonNull;

import dev.weir.binding.GlueClass;
import dev.weir.binding.bytecode.Code;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Passes values to another method of the fused class: by its frame a value that lies on the tape,
 * and by its three parts any other.
 */
final class Arguments {
  /** The same values, as the called method has them. */
  final List<Value> inside = new ArrayList<>();

  private final List<Code> pushes = new ArrayList<>(List.of(Code.THIS));
  private final List<Class<?>> types = new ArrayList<>();
  private final Map<Integer, Integer> frames = new HashMap<>();
  private int locals = 1;

  Arguments(List<Value> values, TapeReads reads) {
    values.forEach(value -> inside.add(value.equals(Value.ABSENT) ? value : pass(value, reads)));
  }

  private Value pass(Value value, TapeReads reads) {
    Value.Place place = value.place();
    if (place == null) {
      pushes.add(Code.of(value.tag(), value.bits(), value.object()));
      types.addAll(List.of(int.class, long.class, Object.class));
      locals += 4;
      return Variable.inLocals(value.kinds(), reads.tape, locals - 4, locals - 3, locals - 1);
    }
    if (frames.putIfAbsent(place.frame(), locals) == null) {
      pushes.add(code -> code.iload(place.frame()));
      types.add(int.class);
      locals++;
    }
    return reads.valueAt(place.node(), requireNonNull(frames.get(place.frame())), value.kinds());
  }

  /** Adds a method with this body, and returns its call. */
  Code call(GlueClass glue, String stem, Code body) {
    return Code.of(Code.of(pushes), glue.privateMethod(stem, body, types.toArray(Class<?>[]::new)));
  }
}
