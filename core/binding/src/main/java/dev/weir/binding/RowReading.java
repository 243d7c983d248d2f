package dev.weir.binding;

import dev.weir.api.format.Read;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.JavaType.Use;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Plans one method that reads a struct's fields into a {@link Row}. */
final class RowReading {
  /** A wider struct would make a method too long to be compiled. */
  static final int MAX_FIELDS = 256;

  private static final Use ANY = new Use(JavaType.Plain.ANY, true);

  private RowReading() {}

  /** Leaves the row on the stack. */
  static <C> Code plan(Read.Fields<C> fields, DecoderGenerator<C> generator, GlueClass glue) {
    List<String> kept = new ArrayList<>();
    List<Code> steps = new ArrayList<>();
    int[] slots = new int[fields.members().size()];
    for (Read.Member<C> member : fields.members()) {
      if (member.read() instanceof Read.Skip<C>) {
        steps.add(generator.skip(member.read()));
      } else {
        int index = kept.size();
        Code read = generator.read(member.read(), ANY);
        kept.add(member.name());
        steps.add(Code.of(read, code -> code.astore(slots[index])));
      }
    }
    Code paths =
        glue.constant(
            String[].class,
            fields.members().stream().map(Read.Member::name).toArray(String[]::new));
    Code names = glue.constant(FieldNames.class, FieldNames.of(kept));
    return code -> {
      Arrays.setAll(slots, _ -> code.allocateLocal(TypeKind.REFERENCE));
      Code.eachField(steps, paths).emit(code);
      // Allocated last, so that the JIT fills the array with plain stores.
      names.emit(code);
      code.loadConstant(kept.size()).anewarray(ConstantDescs.CD_Object);
      for (int i = 0; i < kept.size(); i++) {
        code.dup().loadConstant(i).aload(slots[i]).aastore();
      }
      Code.call(Row.class, "wrap", 2).emit(code);
    };
  }
}
