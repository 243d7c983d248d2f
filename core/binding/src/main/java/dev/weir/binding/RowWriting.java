package dev.weir.binding;

import static dev.weir.binding.EncoderGenerator.ARGUMENT;
import static dev.weir.binding.EncoderGenerator.TOO_LONG_TO_INLINE;
import static dev.weir.binding.bytecode.Bytecode.describe;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;

/** Plans the method that writes a {@link Row}'s fields, given the index of each column's field. */
final class RowWriting {
  private RowWriting() {}

  static void plan(
      Type.Struct columns, Write.Fields write, EncoderGenerator generator, GlueClass glue) {
    List<Code> steps = new ArrayList<>();
    for (Write writer : write.fields()) {
      int index = steps.size();
      Field column = columns.fields().get(index);
      Code absent = generator.method("absent", generator.absent(column, writer));
      Code present =
          generator.method(
              "column", Code.of(ARGUMENT, generator.present(JavaType.Plain.ANY, column, writer)));
      steps.add(
          code -> {
            Label lacks = code.newLabel();
            Label end = code.newLabel();
            code.aload(2).loadConstant(index).iaload().iflt(lacks);
            code.aload(1).aload(2).loadConstant(index).iaload();
            Code.of(Code.call(Row.class, "valueAt", 1), present).emit(code);
            code.goto_(end).labelBinding(lacks).aconst_null();
            absent.emit(code);
            code.labelBinding(end);
          });
    }
    Code names = glue.constant(String[].class, Names.of(columns).toArray(String[]::new));
    glue.method(
        "write",
        MethodTypeDesc.of(CD_void, describe(Row.class), describe(int[].class)),
        ACC_PUBLIC,
        Code.of(TOO_LONG_TO_INLINE, Code.eachField(steps, names), CodeBuilder::return_));
  }
}
