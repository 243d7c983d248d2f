package dev.weir.binding;

import dev.weir.api.format.Read;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.JavaType.Use;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Plans one method that reads a struct's fields into a {@link Row}. */
final class RowReading {
  /** A wider struct would make a method too long to be compiled. */
  static final int MAX_FIELDS = 256;

  private static final Use ANY = new Use(JavaType.Plain.ANY, true);

  private RowReading() {}

  /** Leaves the row on the stack. */
  static <C> Code plan(Read.Fields<C> fields, DecoderGenerator<C> generator, GlueClass glue) {
    List<String> kept = new ArrayList<>();
    List<Function<Code, Code>> steps = new ArrayList<>();
    for (Read.Member<C> member : fields.members()) {
      if (member.read() instanceof Read.Skip<C>) {
        Code skip = generator.skip(member.read());
        steps.add(_ -> skip);
      } else {
        int index = kept.size();
        Code read = generator.read(member.read(), ANY);
        kept.add(member.name());
        steps.add(
            values ->
                Code.of(values, code -> code.loadConstant(index), read, CodeBuilder::aastore));
      }
    }
    Code paths =
        glue.constant(
            String[].class,
            fields.members().stream().map(Read.Member::name).toArray(String[]::new));
    Code names = glue.constant(FieldNames.class, FieldNames.of(kept));
    return code -> {
      int slot = code.allocateLocal(TypeKind.REFERENCE);
      Code values = each -> each.aload(slot);
      code.loadConstant(kept.size()).anewarray(ConstantDescs.CD_Object).astore(slot);
      Code.eachField(steps.stream().map(step -> step.apply(values)).toList(), paths).emit(code);
      Code.of(names, values, Code.call(Row.class, "wrap", 2)).emit(code);
    };
  }
}
