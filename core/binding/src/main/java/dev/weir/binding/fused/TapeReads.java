package dev.weir.binding.fused;

import dev.weir.api.format.Tape;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The code that reads values from the tape, in any method of the fused class. */
final class TapeReads {
  static final Code FALL_BACK = Code.throwing(Code.call(Tape.class, "fallback", 0));

  final Code tape;
  private final Code words;

  TapeReads(HiddenClass hidden, Tape tape) {
    this.tape = hidden.constant(Tape.class, tape);
    this.words = hidden.constant(long[].class, tape.words());
  }

  /** The node's value, in the frame whose position is in this local. */
  Value valueAt(TapeNode node, int frame) {
    return valueAt(node, frame, node.kinds());
  }

  Value valueAt(TapeNode node, int frame, Kinds kinds) {
    int only = Integer.numberOfTrailingZeros(kinds.tags());
    Code tag =
        Integer.bitCount(kinds.tags()) == 1 && only != Tape.DECIMAL
            ? code -> code.loadConstant(only)
            : code -> word(code, frame, node.offset()).l2i();
    Code bits = code -> word(code, frame, node.offset() + 1);
    Code object =
        kinds.has(Tape.OBJECT)
            ? Code.of(tape, tag, bits, Code.call(Tape.class, "object", 2))
            : Value.NO_OBJECT;
    return new Value(kinds, tag, bits, object, tape, new Value.Place(node, frame));
  }

  /** Pushes the frame of the element after the one whose frame is in this local, or 0. */
  void nextElement(CodeBuilder code, int frame) {
    word(code, frame, 0).l2i();
  }

  /** Emits a loop over linked frames. {@code body} gets the local that holds each position. */
  void forEachFrame(CodeBuilder code, Code first, IntConsumer body) {
    int frame = code.allocateLocal(TypeKind.INT);
    Label end = code.newLabel();
    first.emit(code);
    Label next = code.dup().istore(frame).ifeq(end).newBoundLabel();
    body.accept(frame);
    nextElement(code, frame);
    code.dup().istore(frame).ifne(next).labelBinding(end);
  }

  private CodeBuilder word(CodeBuilder code, int frame, int offset) {
    words.emit(code);
    return code.iload(frame).loadConstant(offset).iadd().laload();
  }

  /** The node of a list's elements, or null unless the list lies on the tape in parts. */
  static @Nullable TapeNode elementOf(Value list) {
    Value.Place place = list.place();
    return place == null || !list.kinds().has(Tape.LIST) ? null : place.node().element();
  }

  /**
   * The fields of a struct, or null unless it lies on the tape in parts. They may be read only once
   * its tag has been checked.
   */
  @Nullable FusedRow fieldsOf(Value struct) {
    Value.Place place = struct.place();
    var fields = place == null || !struct.kinds().has(Tape.STRUCT) ? null : place.node().fields();
    if (place == null || fields == null) {
      return null;
    }
    List<Value> values =
        fields.values().stream().map(field -> valueAt(field, place.frame())).toList();
    boolean isOpen = place.node().isOpen();
    return FusedRow.of(FieldNames.of(fields.keySet()), values, isOpen ? place.node() : null);
  }

  /** Falls back unless the value has this tag. */
  static void requireTag(CodeBuilder code, Value value, int tag) {
    if (value.kinds().tags() != 1 << tag) {
      Label other = code.newLabel();
      Label end = code.newLabel();
      value.jumpUnlessTag(code, tag, other);
      FALL_BACK.emit(code.goto_(end).labelBinding(other));
      code.labelBinding(end);
    }
  }

  /**
   * Names are bound as if every field were present. That binds differently from the general path
   * only where a record has some spellings of one name and lacks others, so such records fall back.
   */
  static void requireSpellingsTogether(CodeBuilder code, FusedRow row) {
    if (row.values().stream().noneMatch(Value::mayBeAbsent)) {
      return;
    }
    Map<String, Value> first = new HashMap<>();
    for (int i = 0; i < row.values().size(); i++) {
      Value other =
          first.putIfAbsent(Field.bindingName(row.names().asList().get(i)), row.valueAt(i));
      if (other != null) {
        refuseIf(Code.of(other.isPresent(), row.valueAt(i).isPresent(), CodeBuilder::ixor))
            .emit(code);
      }
    }
  }

  static Code refuseIf(Code condition) {
    return code -> {
      Label end = code.newLabel();
      condition.emit(code);
      FALL_BACK.emit(code.ifeq(end));
      code.labelBinding(end);
    };
  }
}
