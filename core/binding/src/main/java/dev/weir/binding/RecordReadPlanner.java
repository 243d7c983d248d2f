package dev.weir.binding;

import dev.weir.api.format.Read;
import dev.weir.binding.RecordType.Component;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.Names;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans one method that reads a struct's fields into local variables and builds a record. */
final class RecordReadPlanner<C> {
  /**
   * Above this many fields, adjacent skipped fields share one step, to keep the method small enough
   * for the JIT.
   */
  private static final int MAX_SEPARATE_FIELDS = 256;

  /** The first component's variable, after the cursor, the depth and the current step's number. */
  private static final int FIRST_SLOT = 3;

  private final DecoderGenerator<C> generator;
  private final GlueClass glue;
  private final RecordType record;
  private final List<Component> components;
  private final int[] slots;
  private final List<Code> steps = new ArrayList<>();
  private final List<@Nullable String> stepNames = new ArrayList<>();
  private final List<Read.Member<C>> skipped = new ArrayList<>();

  RecordReadPlanner(DecoderGenerator<C> generator, GlueClass glue, RecordType record) {
    this.generator = generator;
    this.glue = glue;
    this.record = record;
    this.components = record.components();
    this.slots = new int[components.size()];
    Arrays.setAll(slots, i -> i == 0 ? FIRST_SLOT : slots[i - 1] + kind(i - 1).slotSize());
  }

  /** Leaves the record on the stack. */
  Code plan(Read.Fields<C> fields) {
    List<String> offered =
        fields.members().stream()
            .filter(member -> !(member.read() instanceof Read.Skip<C>))
            .map(Read.Member::name)
            .toList();
    int[] sources = Names.match(Names.of(record.type()), offered);
    int[] uses = Names.invert(sources, offered.size());
    List<Code> arguments = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      arguments.add(sources[i] < 0 ? absent(components.get(i)) : load(i));
    }
    int next = 0;
    for (Read.Member<C> member : fields.members()) {
      int component = member.read() instanceof Read.Skip<C> ? -1 : uses[next++];
      if (component >= 0) {
        skipTogether();
        addStep(member.name(), store(member, component));
      } else if (fields.members().size() > MAX_SEPARATE_FIELDS) {
        skipped.add(member);
      } else {
        addStep(member.name(), generator.skip(member.read()));
      }
    }
    skipTogether();
    return Code.of(glue.eachField(steps, stepNames), construct(arguments));
  }

  private void skipTogether() {
    if (!skipped.isEmpty()) {
      addStep(null, generator.skip(new Read.Fields<>(List.copyOf(skipped))));
      skipped.clear();
    }
  }

  private void addStep(@Nullable String name, Code step) {
    stepNames.add(name);
    steps.add(step);
  }

  private Code store(Read.Member<C> member, int index) {
    Component component = components.get(index);
    Code read =
        ConversionErrors.within(
            member.name(), () -> generator.read(member.read(), component.use()));
    return Code.of(
        read,
        component.optional() ? Code.call(Glue.class, "present", 1) : Code.NOTHING,
        code -> code.storeLocal(kind(index), slots[index]));
  }

  private Code load(int index) {
    return code -> code.loadLocal(kind(index), slots[index]);
  }

  private static Code absent(Component component) {
    if (!component.mayBeMissing()) {
      throw ConversionErrors.noField(component.name(), component.field().type());
    }
    return component.optional() ? Code.call(Optional.class, "empty", 0) : CodeBuilder::aconst_null;
  }

  private Code construct(List<Code> arguments) {
    MethodHandle handle = record.constructorHandle();
    if (handle != null) {
      return Code.rethrowing(
          glue.invoke(handle, Code.of(arguments)),
          Throwable.class,
          Code.call(RecordType.class, "rejected", 1));
    }
    List<Code> boxed =
        IntStream.range(0, slots.length)
            .mapToObj(i -> Code.of(arguments.get(i), Code.box(components.get(i).erased())))
            .toList();
    return Code.of(
        glue.constant(RecordType.class, record),
        Code.array(boxed),
        Code.call(RecordType.class, "construct", 1));
  }

  private TypeKind kind(int index) {
    return TypeKind.from(components.get(index).erased());
  }
}
