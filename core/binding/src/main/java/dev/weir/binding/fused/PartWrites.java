package dev.weir.binding.fused;

import dev.weir.api.format.PartEncoder;
import dev.weir.api.format.Tape;
import dev.weir.binding.GlueClass;
import dev.weir.binding.bytecode.Code;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.SwitchCase;
import java.util.ArrayList;
import java.util.List;

/** Generates the code that gives rows to a {@link PartEncoder}, in the general path's order. */
final class PartWrites {
  private final GlueClass glue;
  private final TapeReads reads;
  private final PartEncoder out;
  private final Code encoder;

  PartWrites(GlueClass glue, TapeReads reads, PartEncoder out) {
    this.glue = glue;
    this.reads = reads;
    this.out = out;
    this.encoder = glue.constant(PartEncoder.class, out);
  }

  Code row(FusedRow row) {
    return Code.of(call("beginRow"), code -> fields(code, row), call("endRow"));
  }

  private void fields(CodeBuilder code, FusedRow row) {
    if (row.rest() != null) {
      members(code, row, row.rest().listMembers());
    }
    for (FusedRow.Turn turn : row.order()) {
      if (turn.key() == null) {
        turn.isTaken().emit(code);
        code.ifThen(block -> field(block, row, turn.index()));
      }
    }
  }

  /** Writes the fields that stand where the input had them, with those that no step names. */
  private void members(CodeBuilder code, FusedRow row, int listOffset) {
    List<SwitchCase> cases = new ArrayList<>();
    List<Integer> indexes = new ArrayList<>();
    for (FusedRow.Turn turn : row.order()) {
      if (turn.key() != null) {
        cases.add(SwitchCase.of(turn.key().offset(), code.newLabel()));
        indexes.add(turn.index());
      }
    }
    reads.forEachFrame(
        code,
        Code.of(
            reads.tape,
            block -> block.loadConstant(listOffset),
            Code.call(TapeParts.class, "firstMember", 2)),
        frame -> {
          Label done = code.newLabel();
          Code.of(encoder, reads.tape).emit(code);
          Code.call(TapeParts.class, "writeUnlessField", 3).emit(code.iload(frame));
          code.lookupswitch(done, cases);
          for (int i = 0; i < cases.size(); i++) {
            field(code.labelBinding(cases.get(i).target()), row, indexes.get(i));
            code.goto_(done);
          }
          code.labelBinding(done);
        });
  }

  private void field(CodeBuilder code, FusedRow row, int index) {
    Arguments arguments = new Arguments(List.of(row.valueAt(index)), reads);
    Code body =
        Code.of(
            glue.constant(Runnable.class, out.nameWriter(row.names().asList().get(index))),
            Code.call(Runnable.class, "run", 0),
            block -> value(block, arguments.inside.getFirst()));
    arguments.call(glue, "field", body).emit(code);
  }

  /** A struct or a list that has no schema may nest to any depth, so it goes as a plain object. */
  private void value(CodeBuilder code, Value value) {
    Value.Place place = value.place();
    Label end = code.newLabel();
    if (place == null || place.node().isOpen()) {
      value.detach();
    } else {
      FusedRow struct = reads.fieldsOf(value);
      if (struct != null) {
        Code parts = Code.of(call("beginStruct"), _ -> fields(code, struct), call("endStruct"));
        ifTag(code, value, Tape.STRUCT, parts, end);
      }
      TapeNode element = TapeReads.elementOf(value);
      if (element != null) {
        Code first = Code.of(value.bits(), CodeBuilder::l2i);
        Code each =
            _ -> reads.forEachFrame(code, first, at -> value(code, reads.valueAt(element, at)));
        ifTag(code, value, Tape.LIST, Code.of(call("beginList"), each, call("endList")), end);
      }
    }
    Code.of(encoder, reads.tape, value.tag(), value.bits(), value.object()).emit(code);
    Code.call(TapeParts.class, "write", 5).emit(code);
    code.labelBinding(end);
  }

  private static void ifTag(CodeBuilder code, Value value, int tag, Code then, Label end) {
    Label other = code.newLabel();
    value.jumpUnlessTag(code, tag, other);
    then.emit(code);
    code.goto_(end).labelBinding(other);
  }

  private Code call(String method) {
    return Code.of(encoder, Code.call(PartEncoder.class, method, 0));
  }
}
